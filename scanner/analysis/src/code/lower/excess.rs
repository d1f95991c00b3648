//! Python expressions that use up time or memory by their constants alone.

use ruff_python_ast::{Expr, ExprCall, Number, Operator};

/// Operators in one constant. `8 * 1024 ** 3` has two.
const DEPTH: usize = 6;
const COSTLY: &[&str] =
    &["open", "write", "write_text", "write_bytes", "post", "urlopen", "Thread", "Process", "Popen", "fork", "submit"];
const MANY_TURNS: f64 = 1e3;
const LONG_TEXT: f64 = 5e5;
const LONG_LIST: f64 = 1e8;
const LONG_SLEEP_SECONDS: f64 = 600.0;

/// Whether a call opens, sends or starts something, by its name or by the address that it is given.
pub fn is_costly(call: &ExprCall) -> bool {
    let first = call.arguments.args.first().and_then(Expr::as_string_literal_expr);
    name(call).is_some_and(|name| COSTLY.contains(&name)) || first.is_some_and(|it| it.value.to_str().contains("://"))
}

fn name(call: &ExprCall) -> Option<&str> {
    match &*call.func {
        Expr::Name(name) => Some(name.id.as_str()),
        Expr::Attribute(attribute) => Some(attribute.attr.as_str()),
        _ => None,
    }
}

fn number(expression: &Expr, depth: usize) -> Option<f64> {
    match expression {
        Expr::NumberLiteral(literal) => match &literal.value {
            Number::Int(value) => Some(value.as_u64().map_or(f64::MAX, |value| value as f64)),
            Number::Float(value) => Some(*value),
            Number::Complex { .. } => None,
        },
        Expr::BinOp(binary) if depth > 0 => {
            let (left, right) = (number(&binary.left, depth - 1)?, number(&binary.right, depth - 1)?);
            match binary.op {
                Operator::Mult => Some(left * right),
                Operator::Pow => Some(left.powf(right)),
                Operator::LShift => Some(left * right.exp2()),
                _ => None,
            }
        }
        _ => None,
    }
}

/// The length of a repeated text or list, as a multiple of what is too long.
fn repeated(expression: &Expr, depth: usize) -> Option<f64> {
    match expression {
        Expr::StringLiteral(text) => Some(text.value.len() as f64 / LONG_TEXT),
        Expr::BytesLiteral(bytes) => Some(bytes.value.len() as f64 / LONG_LIST),
        Expr::List(list) => Some(list.elts.len() as f64 / LONG_LIST),
        Expr::BinOp(binary) if binary.op == Operator::Mult && depth > 0 => {
            Some(number(&binary.right, depth)? * repeated(&binary.left, depth - 1)?)
        }
        _ => None,
    }
}

pub fn of_product(product: &Expr) -> Option<&'static str> {
    (repeated(product, DEPTH)? >= 1.0).then_some("makes a huge value by repetition")
}

pub fn of_costly_loop(collection: &Expr) -> Option<&'static str> {
    let call = collection.as_call_expr().filter(|call| call.func.as_name_expr().is_some_and(|it| it.id == "range"))?;
    (number(call.arguments.args.last()?, DEPTH)? >= MANY_TURNS)
        .then_some("writes, sends or starts something a thousand times or more")
}

/// A long sleep in a `while` is the pause of a periodic job.
pub fn of_call(call: &ExprCall, in_while: bool) -> Option<&'static str> {
    let amount = number(call.arguments.args.last()?, DEPTH)?;
    match name(call)? {
        "range" if amount >= LONG_LIST => Some("counts through a huge range"),
        "bytearray" | "bytes" | "urandom" if amount >= LONG_LIST => Some("takes a huge block of memory"),
        "sleep" if amount >= LONG_SLEEP_SECONDS && !in_while => Some("sleeps for ten minutes or more"),
        _ => None,
    }
}
