#!/usr/bin/env python3
"""Prints seeded random cases with CPython's results, for `cases.tsv`. The argument is how many for each operation."""

import decimal
import random
import sys
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction

UNARY = """abs exp ln log10 logb logical_invert minus next_minus next_plus normalize number_class plus sqrt
to_eng_string to_integral_exact to_integral_value create_decimal float hash int ratio from_float"""
BINARY = """add compare compare_signal compare_total divide divide_int divmod logical_and logical_or logical_xor max
max_mag min min_mag multiply next_toward power quantize remainder remainder_near rotate scaleb shift subtract format"""
TERNARY = "fma power_modulo"
ROUNDINGS = "UP DOWN CEILING FLOOR HALF_UP HALF_DOWN HALF_EVEN 05UP".split()
SPECIALS = "Inf -Inf NaN -NaN123456 sNaN sNaN7 0 -0 0e-8 0e50 1 -1 1.00 10 0.5 2 100e-2".split()
FORMAT_PARTS = [
    ["", "", "", "<", "^", "*=", "é>"],
    ["", "", "+", " "],
    ["", "", "z"],
    ["", "", "", "#"],
    ["", "", "9", "012", "24"],
    ["", "", ",", "_"],
    ["", ".0", ".2", ".7", ".5_"],
    ["", "e", "E", "f", "f", "g", "G", "%"],
]
OTHERS: dict[str, Callable[[Context, list[str]], object]] = {
    "create_decimal": lambda context, texts: context.create_decimal(texts[0]),
    "divmod": lambda context, texts: " ".join(map(str, context.divmod(Decimal(texts[0]), Decimal(texts[1])))),
    "float": lambda _, texts: Decimal.from_float(float(Decimal(texts[0]))),
    "format": lambda _, texts: format(Decimal(texts[0]), texts[1]),
    "from_float": lambda _, texts: Decimal.from_float(float(texts[0])),
    "hash": lambda _, texts: hash(Decimal(texts[0])),
    "int": lambda _, texts: int(Decimal(texts[0])),
    "power_modulo": lambda context, texts: context.power(*map(Decimal, texts)),
    "ratio": lambda _, texts: "{} {}".format(*Fraction(Decimal(texts[0])).as_integer_ratio()),
}


def number(operation: str) -> str:
    if random.random() < 0.12:
        return random.choice(SPECIALS[6:] if operation in ("float", "from_float", "hash", "int", "ratio") else SPECIALS)
    alphabet = "01" if "logical" in operation else random.choice(["0123456789"] * 4 + ["9", "09", "05", "0001"])
    digits = "".join(random.choices(alphabet, k=random.choice([1, 2, 3, 5, 9, 19, 20, 28, 38, 39, 45])))
    if operation.startswith(("logical", "power_modulo")) and random.random() < 0.9:
        return digits
    exponent = random.choice([0, -2, -len(digits), 1 - len(digits), random.randint(-30, 12), random.randint(-170, 170)])
    return f"{random.choice(['', '', '-'])}{digits}e{exponent}"


def case(operation: str, count: int) -> str:
    limit, rounding = random.choice([9, 99, 999999]), random.randrange(len(ROUNDINGS))
    precision, clamp = random.choice([1, 3, 9, 28, 28, 38, 50, 120]), int(random.random() < 0.2)
    context = Context(precision, f"ROUND_{ROUNDINGS[rounding]}", -limit, limit, 1, clamp, [], [])
    texts = [number(operation) for _ in range(count)]
    if operation == "format":
        texts[1] = "".join(map(random.choice, FORMAT_PARTS))
    elif operation in ("power", "rotate", "scaleb", "shift") and random.random() < 0.6:
        texts[1] = str(random.randint(-12, 30))
    decimal.setcontext(context)
    try:
        result = OTHERS.get(operation, lambda *_: getattr(context, operation)(*map(Decimal, texts)))(context, texts)
    except ValueError:
        result = "ValueError"
    if operation == "power" and context.flags[decimal.Underflow] and not result and "HALF" not in context.rounding:
        # CPython sometimes rounds these to zero on the way, against the context's direction.
        return case(operation, count)
    flags = "".join(sorted(signal.__name__[:3] for signal, is_set in context.flags.items() if is_set))
    return "\t".join(map(str, [operation, precision, rounding, limit, clamp, result, flags or "-", *texts]))


random.seed(1)
for count, operations in enumerate([UNARY, BINARY, TERNARY], 1):
    for operation in operations.split():
        for _ in range(int(sys.argv[1])):
            print(case(operation, count))
