//! The orders of `PROCINFO["sorted_in"]`, `asort` and `asorti`.

use std::cmp::Ordering;

use bstr::ByteSlice;

use super::array::Key;
use super::ast::special;
use super::interpreter::{Interpreter, Result, fatal};
use super::value::{ArrayRef, Value};

/// A key and its value.
pub(super) type Element = (Value, Value);

impl Interpreter<'_> {
    /// The keys that `for (key in array)` goes through.
    pub fn keys_in_order(&mut self, array: &ArrayRef) -> Result<Vec<Value>> {
        let Value::Array(info) = &self.globals[special::PROCINFO] else { return Ok(array.borrow().keys()) };
        let order = info.borrow().get(Key::Text(b"sorted_in")).cloned();
        match self.to_text(order.unwrap_or_default()) {
            order if order.is_empty() => Ok(array.borrow().keys()),
            order => Ok(self.sorted(array, &order)?.into_iter().map(|(key, _)| key).collect()),
        }
    }

    pub fn sorted(&mut self, array: &ArrayRef, order: &[u8]) -> Result<Vec<Element>> {
        let elements: Vec<Element> = {
            let array = array.borrow();
            let value = |key: &Value| array.get(Key::from_text(key.as_bytes()?)).cloned();
            array.keys().into_iter().filter_map(|key| value(&key).map(|value| (key, value))).collect()
        };
        if let Some(function) = self.function_named(order) {
            return merge_sort(elements, &mut |left, right| {
                let base = self.locals.len();
                self.locals.extend([&left.0, &left.1, &right.0, &right.1].map(Value::clone));
                Ok(self.enter(function, base)?.number() > 0.0)
            });
        }
        let (name, direction) = order.rsplit_once_str("_").unwrap_or((order, b""));
        let compare: fn(&Self, &Element, &Element) -> Ordering = match (name, direction) {
            (b"@unsorted", b"") => return Ok(elements),
            (b"@ind_str", b"asc" | b"desc") => |_, _, _| Ordering::Equal,
            (b"@ind_num", b"asc" | b"desc") => |_, left, right| by_number(&left.0, &right.0),
            (b"@val_str", b"asc" | b"desc") => |this, left, right| this.by_text(&left.1, &right.1),
            (b"@val_num", b"asc" | b"desc") => {
                |this, left, right| by_number(&left.1, &right.1).then_with(|| this.by_text(&left.1, &right.1))
            }
            (b"@val_type", b"asc" | b"desc") => |this, left, right| match (left.1.numeric(), right.1.numeric()) {
                (Some(_), Some(_)) => by_number(&left.1, &right.1),
                (None, None) => this.by_text(&left.1, &right.1),
                (left, _) => {
                    if left.is_some() {
                        Ordering::Less
                    } else {
                        Ordering::Greater
                    }
                }
            },
            _ => return fatal(format!("sort comparison function `{}' is not defined", order.as_bstr())),
        };
        let out_of_order = if direction == b"asc" { Ordering::Greater } else { Ordering::Less };
        merge_sort(elements, &mut |left, right| {
            Ok(compare(self, left, right).then_with(|| self.by_text(&left.0, &right.0)) == out_of_order)
        })
    }

    /// Subarrays come last.
    fn by_text(&self, left: &Value, right: &Value) -> Ordering {
        let is_array = |value: &Value| matches!(value, Value::Array(_));
        is_array(left).cmp(&is_array(right)).then_with(|| self.compare_texts(left.clone(), right.clone()))
    }
}

fn by_number(left: &Value, right: &Value) -> Ordering {
    left.number().partial_cmp(&right.number()).unwrap_or(Ordering::Equal)
}

/// The library's sorts cannot stop on an error, and may panic when a script's comparison contradicts itself.
fn merge_sort<T>(mut items: Vec<T>, out_of_order: &mut impl FnMut(&T, &T) -> Result<bool>) -> Result<Vec<T>> {
    if items.len() < 2 {
        return Ok(items);
    }
    let mut merged = Vec::with_capacity(items.len());
    let second_half = items.split_off(items.len() / 2);
    let mut left = merge_sort(items, out_of_order)?.into_iter().peekable();
    let mut right = merge_sort(second_half, out_of_order)?.into_iter().peekable();
    while let (Some(first), Some(second)) = (left.peek(), right.peek()) {
        merged.extend(if out_of_order(first, second)? { right.next() } else { left.next() });
    }
    merged.extend(left.chain(right));
    Ok(merged)
}
