#### an invoice
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

prices = [Decimal(text) for text in ("19.99", " 1_000.005 ", "-0.10", "٤٢.٦")]
total = sum(price * 3 for price in prices) * Decimal("1.0825")
cent = Decimal("0.01")
print(total, total.quantize(cent), total.quantize(cent, ROUND_DOWN), total.quantize(exp=cent, rounding=ROUND_HALF_UP))
print(
    f"{total:,.2f} {total:>+15_.3e} {total:.1%} {total:015,.1f} {-total * 0:z.1f} {total:n}",
    round(total),
    round(total, -2),
)
print(total / 7, total // 7, total % 7, divmod(-total, 7), 7 - total, 2 ** Decimal(10), pow(Decimal(3), 100, 7))
print(1000 * Decimal("1.05") ** 30, Decimal("1.05") ** (Decimal(1) / 12), total.sqrt(), total.ln(), cent.exp())
print(int(total), float(total), complex(cent), total.as_tuple(), total.as_integer_ratio(), repr(total.normalize()))

#### comparing and hashing with other numbers
from decimal import Decimal
from fractions import Fraction

values = [
    Decimal("0.5"),
    0.5,
    Fraction(1, 2),
    0.5 + 0j,
    Decimal("0.1"),
    0.1,
    Fraction(1, 10),
    10**30,
    Decimal("1e30"),
    None,
]
for value in (Decimal("0.50"), Decimal("0.1"), Decimal("10e29")):
    print([value == other for other in values], [hash(value) == hash(other) for other in values])
print(sorted([Decimal("0.1"), 0.1, Fraction(1, 9), 0, Decimal("-inf")]), hash(Decimal(-1)), Fraction(Decimal("-1.25")))
nan = Decimal("nan")
print(nan == nan, nan != nan, nan in [nan], hash(nan) == hash(nan), bool(nan), bool(Decimal("-0e5")))

#### signals and mistakes
from decimal import Context, Decimal, FloatOperation, Inexact, Rounded, localcontext

strict = Context(prec=2, Emax=5, traps=[Inexact, Rounded, FloatOperation])
for code in """Decimal('x'); Decimal(0) / 0; divmod(Decimal(1), 0); Decimal('1e999999') * 10; Decimal('nan') < 1
Decimal('snan') == 1; hash(Decimal('snan')); int(Decimal('inf')); Decimal(1) + 1.0; Decimal(None); Decimal((0, (10,), 0))
Decimal('1e9999999999999999999'); Decimal(1).quantize(Decimal('1e-40')); Decimal(1).quantize(1, 'up'); Context(prec=0)
format(Decimal(1), 'x'); strict.plus(999); strict.create_decimal(0.5); strict.create_decimal(' 1'); Decimal(0.5, strict)
strict.add(1, '2'); strict.flags[1]; setattr(strict, 'precision', 3); delattr(strict, 'prec'); localcontext(1)
Context(prec=999999999999999999).divide(1, 3); Context(prec=999999999999999999).divide(1, 8)""".replace(
    "\n", ";"
).split(";"):
    try:
        print(repr(eval(code)))
    except Exception as error:
        print(repr(error))
print(strict, dict(strict.traps) == strict.traps, strict.traps is strict.traps)

#### each thread and task has its context
import asyncio, decimal, threading
from decimal import Decimal, getcontext, localcontext, setcontext

with localcontext(prec=5, capitals=0) as context:
    print(Decimal(10**9) / 3, context.flags[decimal.Inexact])
    thread = threading.Thread(target=lambda: print(Decimal(1) / 3))
    thread.start(), thread.join()
print(Decimal(10**9) / 3)


async def third(digits):
    with localcontext(prec=digits):
        await asyncio.sleep(0)
        return Decimal(1) / 3


async def main():
    print(await asyncio.gather(third(2), third(4)))


asyncio.run(main())
setcontext(decimal.BasicContext)
getcontext().prec = 3
decimal.DefaultContext.prec = 7
print(decimal.BasicContext.prec, decimal.Context().prec, decimal.IEEEContext(64))

#### the next script starts afresh
import decimal

print(decimal.getcontext(), decimal.DefaultContext)
decimal.getcontext().prec = decimal.DefaultContext.prec = 3

#### subclasses, copies and a second import
import copy, decimal, numbers, pickle, sys


class Money(decimal.Decimal):
    def __new__(cls, value, currency="EUR"):
        self = super().__new__(cls, value)
        self.currency = currency
        return self

    def __add__(self, other):
        return Money(super().__add__(other), self.currency)


money = Money("1.50") + 1
print(repr(money), money.currency, type(money * 2), type(Money.from_float(0.25)), money > 2, {money: 1}[2.5])
print(pickle.loads(pickle.dumps([money, decimal.ExtendedContext, money.as_tuple()])), copy.deepcopy(money) is money)
print(isinstance(money, numbers.Number), isinstance(money, numbers.Real))
del sys.modules["decimal"], sys.modules["_decimal"]
print(__import__("decimal").Decimal("2.5") + 1)
try:
    decimal.Decimal(1) / 0
except decimal.DivisionByZero:
    print("caught")

#### long numbers
import decimal, math

decimal.setcontext(decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX))
large = decimal.Decimal(7) ** 400_000
text = str(large)
print(
    len(text), text[:20], text[-20:], large == 7**400_000, decimal.Decimal(text) % 1000, hash(large) == hash(7**400_000)
)
print(float(large.scaleb(-len(text))), math.floor(large.scaleb(5 - len(text))))
decimal.getcontext().prec = 3000
print(str(decimal.Decimal(2).sqrt())[-20:], str(decimal.Decimal(1).exp())[-20:], str(decimal.Decimal(2).ln())[-20:])

#### a new context starts empty
import contextvars

variable = contextvars.ContextVar("variable", default=0)
print([contextvars.Context().run(lambda n: (variable.get(), variable.set(n))[0], n) for n in range(1, 9)])
