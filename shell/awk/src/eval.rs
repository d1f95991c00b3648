//! Evaluates awk's expressions.

use std::cmp::Ordering;
use std::rc::Rc;

use super::ast::{Arithmetic, Comparison, Expr, Place, Variable, special};
use super::builtin::Builtin;
use super::interpreter::{Flow, Frame, Interpreter, Result, check_length, fatal};
use super::pattern::Pattern;
use super::printf::Formatter;
use super::value::{Text, Value};
use super::variables::Location;

impl Interpreter<'_> {
    /// The value of an expression, which must be a scalar.
    pub fn eval(&mut self, expr: &Expr) -> Result<Value> {
        Ok(match expr {
            Expr::Constant(value) => value.clone(),
            Expr::Place(place) => match self.read(place)? {
                Value::Array(_) => return self.not_a_scalar(place),
                value => value,
            },
            Expr::Group(inner) => match &inner[..] {
                [only] => self.eval(only)?,
                _ => return fatal("a list in parentheses needs `in' after it"),
            },
            Expr::Assign(place, value) => {
                let value = self.eval(value)?;
                self.assign(place, value.clone())?;
                value
            }
            Expr::Append(variable, parts) => self.append(*variable, parts)?,
            Expr::Update(..) | Expr::Increment { .. } | Expr::Arithmetic(..) | Expr::Negate(_) => {
                Value::Number(self.number(expr)?)
            }
            Expr::Regex(_)
            | Expr::Compare(..)
            | Expr::Matches(_)
            | Expr::And(_)
            | Expr::Or(_)
            | Expr::Not(_)
            | Expr::In(..) => Value::flag(self.test(expr)?),
            Expr::Conditional(parts) => {
                let chosen = if self.test(&parts[0])? { &parts[1] } else { &parts[2] };
                self.eval(chosen)?
            }
            Expr::Concat(_) => {
                let start = self.scratch.len();
                self.push_text(expr, special::CONVFMT)?;
                self.pop_text(start).into()
            }
            Expr::Call(function, arguments) => self.call(*function, arguments)?,
            Expr::IndirectCall(variable, arguments) => self.call_by_name(*variable, arguments)?,
            Expr::Builtin(builtin, arguments) => self.builtin(*builtin, arguments)?,
            Expr::Getline(source, target) => self.getline(source, target.as_ref())?,
        })
    }

    fn read(&mut self, place: &Place) -> Result<Value> {
        if let Place::Variable(variable) = place {
            return Ok(self.slot(*variable).clone());
        }
        let location = self.locate(place)?;
        self.load(&location)
    }

    /// The value of an expression that may name an array.
    pub fn eval_any(&mut self, expr: &Expr) -> Result<Value> {
        if let Expr::Place(place) = expr { self.read(place) } else { self.eval(expr) }
    }

    /// The value of an expression where `/re/` is a pattern and not a test.
    pub fn eval_pattern(&mut self, expr: &Expr) -> Result<Value> {
        if let Expr::Regex(pattern) = expr { Ok(Value::Regex(pattern.clone())) } else { self.eval(expr) }
    }

    pub fn pattern(&mut self, expr: &Expr) -> Result<Rc<Pattern>> {
        let value = self.eval_pattern(expr)?;
        self.pattern_of(value)
    }

    pub fn text(&mut self, expr: &Expr) -> Result<Text> {
        let value = self.eval(expr)?;
        Ok(self.to_text(value))
    }

    /// Appends an expression's text to `scratch`, which nested evaluations share as a stack.
    pub fn push_text(&mut self, expr: &Expr, format_slot: usize) -> Result<()> {
        match expr {
            Expr::Concat(parts) => parts.iter().try_for_each(|part| self.push_text(part, special::CONVFMT))?,
            _ if is_whole_record(expr) => self.push_line(),
            _ => {
                let value = self.eval(expr)?;
                let number_format = self.globals[format_slot].as_bytes().unwrap_or_default();
                Formatter { number_format, chars: self.chars }.value(&value, &mut self.scratch);
            }
        }
        check_length(self.scratch.len())
    }

    pub fn push_line(&mut self) {
        self.line();
        self.scratch.extend_from_slice(self.record.text());
    }

    pub fn pop_text(&mut self, start: usize) -> Text {
        let text = self.scratch[start..].into();
        self.scratch.truncate(start);
        text
    }

    fn append(&mut self, variable: Variable, parts: &[Expr]) -> Result<Value> {
        let old = self.eval(&Expr::Place(Place::Variable(variable)))?;
        let start = self.scratch.len();
        parts.iter().try_for_each(|part| self.push_text(part, special::CONVFMT))?;
        // With the variable's own reference gone, the text has one owner and grows in place.
        *self.slot(variable) = Value::Unset;
        let mut text = self.to_text(old);
        check_length(text.len() + self.scratch.len() - start)?;
        text.append(&self.scratch[start..]);
        self.scratch.truncate(start);
        *self.slot(variable) = text.clone().into();
        Ok(text.into())
    }

    pub fn number(&mut self, expr: &Expr) -> Result<f64> {
        Ok(match expr {
            Expr::Constant(Value::Number(number)) => *number,
            Expr::Place(Place::Variable(variable)) if let Value::Number(number) = *self.slot(*variable) => number,
            Expr::Group(inner) if inner.len() == 1 => self.number(&inner[0])?,
            Expr::Arithmetic(operator, operands) => {
                calculate(*operator, self.number(&operands[0])?, self.number(&operands[1])?)?
            }
            Expr::Negate(operand) => -self.number(operand)?,
            Expr::Update(place, operator, operand) => {
                let operand = self.number(operand)?;
                self.update(place, |old| calculate(*operator, old, operand))?.1
            }
            Expr::Increment { place, by, yields_old } => {
                let (old, new) = self.update(place, |old| Ok(old + by))?;
                if *yields_old { old } else { new }
            }
            _ => self.eval(expr)?.number(),
        })
    }

    /// Changes the number at `place`, and gives the old and the new one.
    fn update(&mut self, place: &Place, change: impl Fn(f64) -> Result<f64>) -> Result<(f64, f64)> {
        let in_place = |number: &mut f64| change(*number).map(|new| (std::mem::replace(number, new), new));
        let location = self.locate(place)?;
        match &location {
            Location::Variable(Variable::Global(..=special::IGNORECASE)) => {}
            Location::Variable(variable) if let Value::Number(number) = self.slot(*variable) => {
                return in_place(number);
            }
            Location::Element(array, subscript)
                if let Value::Number(number) = array.borrow_mut().entry(subscript.key()) =>
            {
                return in_place(number);
            }
            _ => {}
        }
        let old = self.load(&location)?.number();
        let new = change(old)?;
        self.store(&location, Value::Number(new))?;
        Ok((old, new))
    }

    pub fn test(&mut self, expr: &Expr) -> Result<bool> {
        Ok(match expr {
            Expr::Regex(pattern) => pattern.regex(self.ignore_case).is_match(self.line())?,
            Expr::Group(inner) if inner.len() == 1 => self.test(&inner[0])?,
            Expr::Compare(comparison, operands) => {
                let (left, right) = (self.eval(&operands[0])?, self.eval(&operands[1])?);
                match self.compare(left, right) {
                    None => *comparison == Comparison::NotEqual,
                    Some(order) => match comparison {
                        Comparison::Less => order.is_lt(),
                        Comparison::LessOrEqual => order.is_le(),
                        Comparison::Equal => order.is_eq(),
                        Comparison::NotEqual => order.is_ne(),
                        Comparison::GreaterOrEqual => order.is_ge(),
                        Comparison::Greater => order.is_gt(),
                    },
                }
            }
            Expr::Matches(operands) => {
                let text = self.text(&operands[0])?;
                self.pattern(&operands[1])?.regex(self.ignore_case).is_match(&text)?
            }
            Expr::And(operands) => self.test(&operands[0])? && self.test(&operands[1])?,
            Expr::Or(operands) => self.test(&operands[0])? || self.test(&operands[1])?,
            Expr::Not(operand) => !self.test(operand)?,
            Expr::In(parts, array) => {
                let subscript = self.subscript(parts)?;
                self.array(array)?.borrow().get(subscript.key()).is_some()
            }
            _ => self.eval(expr)?.is_true(),
        })
    }

    pub fn compare(&self, left: Value, right: Value) -> Option<Ordering> {
        if !matches!(right, Value::String(_))
            && let Some(left) = left.numeric()
            && let Some(right) = right.numeric()
        {
            return left.partial_cmp(&right);
        }
        Some(self.compare_texts(left, right))
    }

    pub fn compare_texts(&self, left: Value, right: Value) -> Ordering {
        self.folded(self.to_text(left)).cmp(&self.folded(self.to_text(right)))
    }

    /// `text` as it compares under `IGNORECASE`.
    pub fn folded(&self, text: Text) -> Text {
        if self.ignore_case { self.cased(&text, false) } else { text }
    }

    pub fn cased(&self, text: &[u8], upper: bool) -> Text {
        let mut cased = Vec::with_capacity(text.len());
        self.chars.push_cased(text, upper, &mut cased);
        cased.into()
    }

    fn call(&mut self, function: usize, arguments: &[Expr]) -> Result<Value> {
        let params = &self.program.functions[function].params;
        let base = self.locals.len();
        for (position, argument) in arguments.iter().enumerate() {
            let value = match argument {
                Expr::Place(place) if params.get(position).is_some_and(|param| param.is_array) => {
                    self.array_if_unset(place)?
                }
                _ => self.eval_any(argument)?,
            };
            self.locals.push(value);
        }
        self.enter(function, base)
    }

    /// Runs a function whose arguments lie in `locals` from `base` on.
    pub fn enter(&mut self, function: usize, base: usize) -> Result<Value> {
        let definition = &self.program.functions[function];
        let Some(body) = &definition.body else { return fatal(format!("function `{}' not defined", definition.name)) };
        self.check_depth()?;
        self.locals.resize(base + definition.params.len(), Value::Unset);
        let caller = std::mem::replace(&mut self.frame, Frame { function, base });
        let flow = self.run_block(body);
        self.frame = caller;
        self.locals.truncate(base);
        Ok(if flow? == Flow::Return { std::mem::take(&mut self.returned) } else { Value::Unset })
    }

    pub fn function_named(&self, name: &[u8]) -> Option<usize> {
        self.program.functions.iter().position(|function| function.name.as_bytes() == name)
    }

    fn call_by_name(&mut self, variable: Variable, arguments: &[Expr]) -> Result<Value> {
        let name = self.text(&Expr::Place(Place::Variable(variable)))?;
        if let Some(function) = self.function_named(&name) {
            return self.call(function, arguments);
        }
        let name = String::from_utf8_lossy(&name);
        match Builtin::named(&name).filter(|builtin| builtin.arity().contains(&arguments.len())) {
            Some(builtin) => self.builtin(builtin, arguments),
            None => fatal(format!("`{name}' is not a function, so it cannot be called indirectly")),
        }
    }
}

fn is_whole_record(expr: &Expr) -> bool {
    matches!(expr, Expr::Place(Place::Field(index)) if matches!(**index, Expr::Constant(Value::Number(0.0))))
}

fn calculate(operator: Arithmetic, left: f64, right: f64) -> Result<f64> {
    Ok(match operator {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Divide if right == 0.0 => return fatal("division by zero attempted"),
        Arithmetic::Divide => left / right,
        Arithmetic::Remainder if right == 0.0 => return fatal("division by zero attempted in `%'"),
        // `fmod` takes many times as long as an integer division.
        Arithmetic::Remainder if left as u64 as f64 == left && right as u32 as f64 == right && left < 1e18 => {
            (left as u64 % right as u64) as f64
        }
        Arithmetic::Remainder => left % right,
        Arithmetic::Power => left.powf(right),
    })
}
