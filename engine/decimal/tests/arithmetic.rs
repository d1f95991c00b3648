//! Cases that `record.py` took from CPython, and the limits.

use heimdall_decimal::{Calculation, Conditions, Context, Decimal, Format, Notation, Outcome, Rounding, TooLong};

const SIGNALS: [(&str, Conditions); 8] = [
    ("Cla", Conditions::CLAMPED),
    ("Div", Conditions::DIVISION_BY_ZERO),
    ("Ine", Conditions::INEXACT),
    ("Inv", Conditions::INVALID),
    ("Ove", Conditions::OVERFLOW),
    ("Rou", Conditions::ROUNDED),
    ("Sub", Conditions::SUBNORMAL),
    ("Und", Conditions::UNDERFLOW),
];

fn number(text: &str) -> Decimal {
    Decimal::parse(text).unwrap()
}

fn text(number: &Decimal) -> String {
    number.to_text(Notation::Scientific, true)
}

fn apply(it: &mut Calculation, operation: &str, operands: &[&str]) -> Outcome<String> {
    let [a, b, c] = [0, 1, 2].map(|index| operands.get(index).and_then(|it| Decimal::parse(it)).unwrap_or(0.into()));
    let (a, b, c) = (&a, &b, &c);
    let result = match operation {
        "abs" => it.abs(a),
        "add" => it.add(a, b),
        "compare" => it.compare(a, b),
        "compare_signal" => it.compare_signal(a, b),
        "compare_total" => Ok((a.compare_total(b) as i64).into()),
        "create_decimal" => it.adopt(a),
        "divide" => it.divide(a, b),
        "divide_int" => it.divide_whole(a, b),
        "divmod" => return it.divide_with_remainder(a, b).map(|(a, b)| format!("{} {}", text(&a), text(&b))),
        "exp" => it.exp(a),
        "float" => Ok(Decimal::from_float(a.to_float())),
        "fma" => it.fused_multiply_add(a, b, c),
        "format" => return Format::parse(operands[1]).map_or(Ok("ValueError".into()), |how| it.format(a, &how, true)),
        "from_float" => Ok(Decimal::from_float(operands[0].parse().unwrap())),
        "hash" => Ok(a.python_hash().unwrap().into()),
        "int" => {
            it.context.rounding = Rounding::Down;
            return it.to_integer(a).map(|integer| integer.to_string());
        }
        "ln" => it.ln(a),
        "log10" => it.log10(a),
        "logb" => it.logb(a),
        "logical_and" => it.and(a, b),
        "logical_invert" => it.invert(a),
        "logical_or" => it.or(a, b),
        "logical_xor" => it.xor(a, b),
        "max" => it.max(a, b),
        "max_mag" => it.max_magnitude(a, b),
        "min" => it.min(a, b),
        "min_mag" => it.min_magnitude(a, b),
        "minus" => it.minus(a),
        "multiply" => it.multiply(a, b),
        "next_minus" => it.next_minus(a),
        "next_plus" => it.next_plus(a),
        "next_toward" => it.next_toward(a, b),
        "normalize" => it.normalize(a),
        "number_class" => return Ok(a.class(&it.context).into()),
        "plus" => it.plus(a),
        "power" => it.power(a, b),
        "power_modulo" => it.power_modulo(a, b, c),
        "quantize" => it.quantize(a, b),
        "ratio" => return it.to_fraction(a).map(|(above, below)| format!("{above} {below}")),
        "remainder" => it.remainder(a, b),
        "remainder_near" => it.remainder_near(a, b),
        "rotate" => it.rotate(a, b),
        "scaleb" => it.scaleb(a, b),
        "shift" => it.shift(a, b),
        "sqrt" => it.sqrt(a),
        "subtract" => it.subtract(a, b),
        "to_eng_string" => return Ok(a.to_text(Notation::Engineering, true)),
        "to_integral_exact" => it.to_integral_exact(a),
        "to_integral_value" => it.to_integral(a),
        _ => panic!("there is no {operation}"),
    };
    result.map(|result| text(&result))
}

#[test]
fn results_and_conditions_are_cpythons() {
    let mut failures = Vec::new();
    let cases = include_str!("cases.tsv");
    for line in cases.lines() {
        let fields: Vec<_> = line.split('\t').collect();
        let [precision, rounding, limit, clamp] = [1, 2, 3, 4].map(|index| fields[index].parse::<i64>().unwrap());
        let rounding = Rounding::ALL[rounding as usize];
        let context = Context { precision, rounding, min_exponent: -limit, max_exponent: limit, clamps: clamp == 1 };
        let mut calculation = Calculation::new(context, 1_000_000);
        let result = apply(&mut calculation, fields[0], &fields[7..]).unwrap();
        let flags: String = SIGNALS.iter().filter(|it| calculation.conditions.meets(it.1)).map(|it| it.0).collect();
        if result != fields[5] || flags != fields[6].trim_matches('-') {
            failures.push(format!("{line}\n  got {result} {flags}"));
        }
    }
    assert!(!cases.is_empty() && failures.is_empty(), "{} differ:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn the_greatest_precision_costs_only_what_the_result_needs() {
    for (operation, operands, want) in [
        ("divide", &["1", "1024"][..], "0.0009765625"),
        ("sqrt", &["1.44"], "1.2"),
        ("power", &["1.5", "3"], "3.375"),
        ("add", &["0e999999999999", "1"], "1"),
        ("remainder", &["1", "1e999999999999"], "1"),
        ("shift", &["123", "-1"], "12"),
    ] {
        assert_eq!(apply(&mut Calculation::new(Context::WIDEST, 100), operation, operands).as_deref(), Ok(want));
    }
}

#[test]
fn a_result_that_would_be_too_long_is_refused() {
    for (operation, operands) in [
        ("add", &["1e999999999999", "1"][..]),
        ("divide", &["1", "3"]),
        ("exp", &["1"]),
        ("format", &["1", ".999999999999f"]),
        ("format", &["1", "999999999999"]),
        ("format", &["1e999999999999", "f"]),
        ("int", &["1e999999999999"]),
        ("ln", &["2"]),
        ("logical_invert", &["1"]),
        ("next_plus", &["1"]),
        ("power", &["2", "0.5"]),
        ("power", &["3", "999999999999"]),
        ("quantize", &["1", "1e-999999999999"]),
        ("ratio", &["1e-999999999999"]),
        ("rotate", &["123", "-1"]),
        ("sqrt", &["2"]),
    ] {
        let result = apply(&mut Calculation::new(Context::WIDEST, 1000), operation, operands);
        assert!(matches!(result, Err(TooLong(1001..))), "{operation} gave {result:?}");
    }
}

#[test]
fn digits_are_counted_on_both_sides_of_each_power_of_ten() {
    for count in 1..400 {
        assert_eq!(number(&"9".repeat(count)).digits(), count as i64);
        assert_eq!(number(&format!("1{}", "0".repeat(count))).digits(), count as i64 + 1);
    }
}

#[test]
fn only_the_specifications_syntax_is_read() {
    for wrong in ["", ".", "-", "e5", "1e", "1e+", "1.2.3", " 1", "1_0", "infinit", "inf1", "nan1.0", "--1", "١"] {
        assert_eq!(Decimal::parse(wrong), None, "{wrong}");
    }
    for (given, want) in [("1.", "1"), ("-.50", "-0.50"), ("+INFINITY", "Infinity"), ("snan007", "sNaN7")] {
        assert_eq!(text(&number(given)), want);
    }
}
