//! Evaluating arithmetic, in wrapping 64-bit integers.

use bstr::ByteSlice;
use heimdall_shell_syntax::arith::{self, Expr, MAX_SLOTS, Operator};
use heimdall_shell_syntax::ast::{Arithmetic, Part};

use crate::exec::{Exec, Flow, Interp, Opt, Place, Subscript};
use crate::vars::{Attributes, Var};

/// How deeply a variable's value may refer to further variables.
const MAX_INDIRECTION: u32 = 1024;

/// An expression's text, for messages, and the values of its expansions.
#[derive(Clone, Copy)]
struct Frame<'a> {
    text: &'a [u8],
    slots: &'a [i64],
}

/// The value of text that arithmetic would read as one decimal number.
#[inline]
pub(crate) fn plain_integer(text: &[u8]) -> Option<i64> {
    let (sign, digits) = text.strip_prefix(b"-").map_or((1, text), |digits| (-1, digits));
    if digits.is_empty() || digits.len() > 18 || (digits[0] == b'0' && digits.len() > 1) {
        return None;
    }
    let add_digit = |value: i64, digit: &u8| digit.is_ascii_digit().then(|| value * 10 + i64::from(digit - b'0'));
    Some(sign * digits.iter().try_fold(0, add_digit)?)
}

/// An error is reported here, and is a [`Flow::Fail`].
impl Interp {
    /// Expands and evaluates.
    pub(crate) fn arithmetic(&mut self, arithmetic: &Arithmetic) -> Exec<i64> {
        let parts = &arithmetic.word.parts;
        if let (Some(expr), [] | [Part::Literal(_)]) = (&arithmetic.compiled, &parts[..]) {
            return self.eval(expr, Frame { text: &arithmetic.word.text, slots: &[] });
        }
        let (mut slots, mut count, mut all_numbers) = ([0; MAX_SLOTS], 0, true);
        let text = self.expand_arithmetic(parts, |expansion| {
            match (plain_integer(expansion), slots.get_mut(count)) {
                (Some(value), Some(slot)) => *slot = value,
                _ => all_numbers = false,
            }
            count += 1;
        })?;
        match &arithmetic.compiled {
            Some(expr) if all_numbers => self.eval(expr, Frame { text: &text, slots: &slots }),
            _ => self.evaluate(&text),
        }
    }

    /// Evaluates text that has been expanded.
    pub(crate) fn evaluate(&mut self, text: &[u8]) -> Exec<i64> {
        if let Some(value) = plain_integer(text) {
            return Ok(value);
        }
        self.check_cancel()?;
        self.check_stack()?;
        if self.arithmetic_depth >= MAX_INDIRECTION {
            return Err(self.arithmetic_error(text, "expression recursion level exceeded", text));
        }
        let expr = arith::parse(text).map_err(|error| {
            let (shown, token) = match error.token_len {
                Some(len) => (&text[..error.at + len], &text[error.at..error.at + len]),
                None => (text, &text[error.at..]),
            };
            self.arithmetic_error(shown, error.message, token)
        })?;
        self.arithmetic_depth += 1;
        let value = self.eval(&expr, Frame { text, slots: &[] });
        self.arithmetic_depth -= 1;
        value
    }

    /// Evaluates a subscript that was parsed along with the expression around it.
    pub(crate) fn evaluate_compiled(&mut self, expr: &Expr, text: &[u8]) -> Exec<i64> {
        self.eval(expr, Frame { text, slots: &[] })
    }

    fn arithmetic_error(&self, text: &[u8], message: &str, token: &[u8]) -> Flow {
        self.fail(format_args!(
            "{}: {message} (error token is \"{}\")",
            text.trim_ascii_start().as_bstr(),
            token.as_bstr()
        ))
    }

    fn eval(&mut self, expr: &Expr, frame: Frame) -> Exec<i64> {
        Ok(match expr {
            Expr::Number(value) => *value,
            Expr::Slot(slot) => frame.slots[*slot],
            Expr::Read(place) => match self.plain_operand(place) {
                Some(value) => value,
                None => {
                    let place = self.operand_place(place)?;
                    self.operand(&place)?
                }
            },
            Expr::Negate(operand) => self.eval(operand, frame)?.wrapping_neg(),
            Expr::Not(operand) => (self.eval(operand, frame)? == 0).into(),
            Expr::Complement(operand) => !self.eval(operand, frame)?,
            Expr::Chain(first, rest) => {
                let mut value = self.eval(first, frame)?;
                for (operator, operand) in rest {
                    value = match operator {
                        Operator::And if value == 0 => 0,
                        Operator::Or if value != 0 => 1,
                        _ => {
                            let right = self.eval(operand, frame)?;
                            self.apply(*operator, value, right, frame)?
                        }
                    };
                }
                value
            }
            Expr::Choose(parts) => {
                let [condition, chosen, otherwise] = &**parts;
                let branch = if self.eval(condition, frame)? != 0 { chosen } else { otherwise };
                self.eval(branch, frame)?
            }
            Expr::Assign(place, None, right) => {
                let value = self.eval(right, frame)?;
                if !self.store_plain(place, value) {
                    let place = self.operand_place(place)?;
                    self.store(&place, value)?;
                }
                value
            }
            Expr::Assign(place, Some(operator), right) => {
                let change = |shell: &mut Self, old| {
                    let right = shell.eval(right, frame)?;
                    shell.apply(*operator, old, right, frame)
                };
                self.update(place, change)?.1
            }
            Expr::Step { place, by, prefix } => {
                let (old, new) = self.update(place, |_, old| Ok(old.wrapping_add(*by)))?;
                if *prefix { new } else { old }
            }
        })
    }

    #[inline]
    fn apply(&self, operator: Operator, left: i64, right: i64, frame: Frame) -> Exec<i64> {
        Ok(match operator {
            Operator::Comma => right,
            Operator::Or | Operator::And => (right != 0).into(),
            Operator::BitOr => left | right,
            Operator::BitXor => left ^ right,
            Operator::BitAnd => left & right,
            Operator::Equal => (left == right).into(),
            Operator::NotEqual => (left != right).into(),
            Operator::Less => (left < right).into(),
            Operator::LessEqual => (left <= right).into(),
            Operator::Greater => (left > right).into(),
            Operator::GreaterEqual => (left >= right).into(),
            Operator::ShiftLeft => left.wrapping_shl(right as u32),
            Operator::ShiftRight => left.wrapping_shr(right as u32),
            Operator::Add => left.wrapping_add(right),
            Operator::Subtract => left.wrapping_sub(right),
            Operator::Multiply => left.wrapping_mul(right),
            Operator::Divide | Operator::Remainder if right == 0 => {
                return Err(self.bad_operand(frame, "division by 0", b"/%"));
            }
            Operator::Divide => left.wrapping_div(right),
            Operator::Remainder => left.wrapping_rem(right),
            Operator::Power if right < 0 => return Err(self.bad_operand(frame, "exponent less than 0", b"*-")),
            Operator::Power => power(left, right),
        })
    }

    /// Blames the text after the last of these operators.
    #[cold]
    fn bad_operand(&self, frame: Frame, message: &str, operators: &[u8]) -> Flow {
        let token = &frame.text[frame.text.rfind_byteset(operators).map_or(0, |at| at + 1)..];
        self.arithmetic_error(frame.text, message, token.strip_prefix(b"=").unwrap_or(token).trim_ascii_start())
    }

    /// Changes a variable, and returns its old and new values.
    fn update(&mut self, place: &arith::Place, change: impl FnOnce(&mut Self, i64) -> Exec<i64>) -> Exec<(i64, i64)> {
        let (old, resolved) = match self.plain_operand(place) {
            Some(old) => (old, None),
            None => {
                let resolved = self.operand_place(place)?;
                (self.operand(&resolved)?, Some(resolved))
            }
        };
        let new = change(self, old)?;
        if let Some(resolved) = resolved {
            self.store(&resolved, new)?;
        } else if !self.store_plain(place, new) {
            let resolved = self.operand_place(place)?;
            self.store(&resolved, new)?;
        }
        Ok((old, new))
    }

    #[inline]
    fn plain_operand(&self, place: &arith::Place) -> Option<i64> {
        plain_integer(self.vars.get(&place.name).filter(|_| place.subscript.is_none())?.plain()?)
    }

    /// Overwrites an ordinary scalar in place, if that is what `place` is.
    #[inline]
    fn store_plain(&mut self, place: &arith::Place, value: i64) -> bool {
        let ordinary = |var: &&mut Var| var.plain().is_some() && !var.is(Attributes::READONLY);
        if place.subscript.is_some() || self.options.has(Opt::AllExport) {
            return false;
        }
        let Some(var) = self.vars.get_mut(&place.name).filter(ordinary) else { return false };
        let slot = var.slot(None);
        slot.clear();
        slot.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
        true
    }

    fn operand_place(&mut self, place: &arith::Place) -> Exec<Place> {
        let subscript = place.subscript.as_deref().map(|it| Subscript::Text(&it.text, it.compiled.as_ref()));
        self.place(&place.name, subscript)
    }

    fn operand(&mut self, place: &Place) -> Exec<i64> {
        match self.read(place) {
            Some(text) => self.evaluate(&text),
            None if self.options.has(Opt::NoUnset) && self.is_unset(place) => Err(self.unbound(&place.name)),
            None => Ok(0),
        }
    }

    fn store(&mut self, place: &Place, value: i64) -> Exec<()> {
        self.write(place, crate::vars::decimal(value), false)
    }
}

fn power(mut base: i64, mut exponent: i64) -> i64 {
    let mut result = 1i64;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = result.wrapping_mul(base);
        }
        base = base.wrapping_mul(base);
        exponent >>= 1;
    }
    result
}
