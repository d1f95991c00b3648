//! awk's built-in functions. Those that take a pattern are in `matching`.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use bstr::ByteSlice;
use heimdall_shell_common::strftime::strftime;
use heimdall_shell_common::time::{carried, guest_zone};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::array::{Array, Key};
use super::ast::{Expr, special};
use super::interpreter::{Interpreter, Result, check_length, fatal};
use super::printf::Formatter;
use super::random::Random;
use super::value::{ArrayRef, Value, prefixed_number};

const ANY: usize = usize::MAX;
pub(super) const TIME_FORMAT: &str = "%a %b %e %H:%M:%S %Z %Y";

macro_rules! builtins {
    ($($name:literal => $variant:ident($arity:expr $(, arrays $($array:literal)*)?),)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum Builtin { $($variant),* }

        impl Builtin {
            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }

            pub fn arity(self) -> RangeInclusive<usize> {
                match self { $(Self::$variant => $arity),* }
            }

            /// The positions of the arguments that must be arrays.
            pub fn array_arguments(self) -> &'static [usize] {
                match self { $(Self::$variant => &[$($($array),*)?]),* }
            }
        }
    };
}

builtins! {
    "and" => And(2..=ANY),
    "asort" => Asort(1..=3, arrays 0 1),
    "asorti" => Asorti(1..=3, arrays 0 1),
    "atan2" => Atan2(2..=2),
    "close" => Close(1..=2),
    "compl" => Compl(1..=1),
    "cos" => Cos(1..=1),
    "exp" => Exp(1..=1),
    "fflush" => Fflush(0..=1),
    "gensub" => Gensub(3..=4),
    "gsub" => Gsub(2..=3),
    "index" => Index(2..=2),
    "int" => Int(1..=1),
    "isarray" => IsArray(1..=1),
    "length" => Length(0..=1),
    "log" => Log(1..=1),
    "lshift" => Lshift(2..=2),
    "match" => Match(2..=3, arrays 2),
    "mktime" => Mktime(1..=2),
    "or" => Or(2..=ANY),
    "patsplit" => Patsplit(2..=4, arrays 1 3),
    "rand" => Rand(0..=0),
    "rshift" => Rshift(2..=2),
    "sin" => Sin(1..=1),
    "split" => Split(2..=4, arrays 1 3),
    "sprintf" => Sprintf(1..=ANY),
    "sqrt" => Sqrt(1..=1),
    "srand" => Srand(0..=1),
    "strftime" => Strftime(0..=3),
    "strtonum" => Strtonum(1..=1),
    "sub" => Sub(2..=3),
    "substr" => Substr(2..=3),
    "system" => System(1..=1),
    "systime" => Systime(0..=0),
    "tolower" => Tolower(1..=1),
    "toupper" => Toupper(1..=1),
    "typeof" => Typeof(1..=1),
    "xor" => Xor(2..=ANY),
}

impl Interpreter<'_> {
    /// The parser has checked the number of arguments.
    pub fn builtin(&mut self, builtin: Builtin, arguments: &[Expr]) -> Result<Value> {
        let number = match builtin {
            Builtin::Int => self.number(&arguments[0])?.trunc(),
            Builtin::Sqrt => self.number(&arguments[0])?.sqrt(),
            Builtin::Exp => self.number(&arguments[0])?.exp(),
            Builtin::Log => self.number(&arguments[0])?.ln(),
            Builtin::Sin => self.number(&arguments[0])?.sin(),
            Builtin::Cos => self.number(&arguments[0])?.cos(),
            Builtin::Atan2 => self.number(&arguments[0])?.atan2(self.number(&arguments[1])?),
            Builtin::Rand => self.random.get_or_insert_with(|| Random::new(self.seed as i64 as u32).into()).fraction(),
            Builtin::Srand => self.seed_random(arguments.first())?,
            Builtin::And => self.bits(arguments, |left, right| left & right)?,
            Builtin::Or => self.bits(arguments, |left, right| left | right)?,
            Builtin::Xor => self.bits(arguments, |left, right| left ^ right)?,
            Builtin::Lshift => self.bits(arguments, |value, by| value.wrapping_shl(by as u32))?,
            Builtin::Rshift => self.bits(arguments, |value, by| value.wrapping_shr(by as u32))?,
            Builtin::Compl => exact_bits(!(self.bits(arguments, |only, _| only)? as u64)),
            Builtin::Strtonum => match self.eval(&arguments[0])? {
                Value::String(text) | Value::Input(text) => prefixed_number(text.trim_ascii()).0,
                value => value.number(),
            },
            Builtin::Length => self.length(arguments.first())? as f64,
            Builtin::Index => self.index(&arguments[0], &arguments[1])? as f64,
            Builtin::Substr => return self.substr(arguments),
            Builtin::Tolower | Builtin::Toupper => {
                return self.text(&arguments[0]).map(|text| self.cased(&text, builtin == Builtin::Toupper).into());
            }
            Builtin::Sprintf => {
                let start = self.scratch.len();
                self.push_formatted(arguments)?;
                return Ok(self.pop_text(start).into());
            }
            Builtin::Sub | Builtin::Gsub => self.substitute(arguments, builtin == Builtin::Gsub)? as f64,
            Builtin::Gensub => return self.gensub(arguments),
            Builtin::Match => self.find_match(arguments)? as f64,
            Builtin::Split | Builtin::Patsplit => self.split(arguments, builtin == Builtin::Patsplit)? as f64,
            Builtin::Asort | Builtin::Asorti => self.sort_array(arguments, builtin == Builtin::Asorti)? as f64,
            Builtin::IsArray => matches!(self.eval_any(&arguments[0])?, Value::Array(_)).into(),
            Builtin::Typeof => return self.eval_any(&arguments[0]).map(|value| type_name(&value).into()),
            Builtin::Systime => Timestamp::now().as_second() as f64,
            Builtin::Mktime => self.mktime(arguments)?,
            Builtin::Strftime => return self.strftime(arguments),
            Builtin::Close => {
                let (name, end) = (self.text(&arguments[0])?, arguments.get(1).map(|end| self.text(end)).transpose()?);
                self.close(&name, end.as_deref() == Some(b"to"))?.into()
            }
            Builtin::System => self.text(&arguments[0]).and_then(|command| self.system(&command))?.into(),
            Builtin::Fflush => {
                let name = arguments.first().map(|name| self.text(name)).transpose()?;
                self.flush(name.as_deref().unwrap_or_default())?.into()
            }
        };
        Ok(Value::Number(number))
    }

    /// Appends to `scratch` what `printf` makes of a format and its arguments.
    pub fn push_formatted(&mut self, arguments: &[Expr]) -> Result<()> {
        let Some((format, arguments)) = arguments.split_first() else { return Ok(()) };
        let format = self.text(format)?;
        let base = self.locals.len();
        for argument in arguments {
            let value = self.eval(argument)?;
            self.locals.push(value);
        }
        let number_format = self.globals[special::CONVFMT].as_bytes().unwrap_or_default();
        let printed =
            Formatter { number_format, chars: self.chars }.printf(&format, &self.locals[base..], &mut self.scratch);
        self.locals.truncate(base);
        printed.or_else(fatal).and_then(|()| check_length(self.scratch.len()))
    }

    fn seed_random(&mut self, seed: Option<&Expr>) -> Result<f64> {
        let seed = seed.map_or_else(|| Ok(Timestamp::now().as_second() as f64), |seed| self.number(seed))?.trunc();
        self.random = None;
        Ok(std::mem::replace(&mut self.seed, seed))
    }

    fn bits(&mut self, arguments: &[Expr], combine: fn(u64, u64) -> u64) -> Result<f64> {
        let mut result = None;
        for argument in arguments {
            let number = self.number(argument)?;
            if number < 0.0 {
                return fatal(format!("negative value {number} is not allowed in a bit function"));
            }
            result = Some(result.map_or(number as u64, |result| combine(result, number as u64)));
        }
        Ok(exact_bits(result.unwrap_or(0)))
    }

    fn length(&mut self, argument: Option<&Expr>) -> Result<usize> {
        let chars = self.chars;
        Ok(match argument.map(|argument| self.eval_any(argument)).transpose()? {
            None => chars.count(self.line()),
            Some(Value::Array(array)) => array.borrow().len(),
            Some(value) => chars.count(&self.to_text(value)),
        })
    }

    fn index(&mut self, text: &Expr, part: &Expr) -> Result<usize> {
        let (text, part) = (self.text(text)?, self.text(part)?);
        let (text, part) = (self.folded(text), self.folded(part));
        Ok(text.find(&*part).map_or(0, |offset| self.chars.count(&text[..offset]) + 1))
    }

    fn substr(&mut self, arguments: &[Expr]) -> Result<Value> {
        let text = self.text(&arguments[0])?;
        let skipped = (self.number(&arguments[1])? as usize).saturating_sub(1);
        let rest = &text[self.chars.offset(&text, skipped)..];
        let Some(length) = arguments.get(2) else { return Ok(rest.into()) };
        let length = self.number(length)? as usize;
        Ok(rest[..self.chars.offset(rest, length)].into())
    }

    pub fn array_argument(&mut self, argument: &Expr) -> Result<ArrayRef> {
        if let Expr::Place(place) = argument { self.array(place) } else { fatal("argument is not an array") }
    }

    fn sort_array(&mut self, arguments: &[Expr], keys: bool) -> Result<usize> {
        let source = self.array_argument(&arguments[0])?;
        let target = arguments.get(1).map_or(Ok(source.clone()), |target| self.array_argument(target))?;
        let default = if keys { "@ind_str_asc" } else { "@val_type_asc" };
        let order = arguments.get(2).map(|order| self.text(order)).transpose()?.filter(|order| !order.is_empty());
        let elements = self.sorted(&source, &order.unwrap_or(default.into()))?;
        let depth = target.borrow().depth + 1;
        if depth > source.borrow().depth + 1
            && elements.iter().any(|(_, value)| matches!(value, Value::Array(_)))
            && !keys
        {
            return fatal("asort: cannot copy subarrays into a deeper array");
        }
        let values: Vec<Value> =
            elements.into_iter().map(|(key, value)| if keys { key } else { deep_copy(value, depth) }).collect();
        let count = values.len();
        target.borrow_mut().fill(values);
        Ok(count)
    }

    fn zone(&mut self, utc: Option<&Expr>) -> Result<TimeZone> {
        Ok(if utc.map_or(Ok(false), |utc| self.test(utc))? { TimeZone::UTC } else { guest_zone(self.context) })
    }

    fn mktime(&mut self, arguments: &[Expr]) -> Result<f64> {
        let text = self.text(&arguments[0])?;
        let zone = self.zone(arguments.get(1))?;
        let fields: Vec<i64> = text.fields().map_while(|field| field.to_str().ok()?.parse().ok()).collect();
        let [year, month, day, hour, minute, second, ..] = fields[..] else { return Ok(-1.0) };
        let time = carried([year, month, day, hour, minute, second]).and_then(|time| zone.to_timestamp(time).ok());
        Ok(time.map_or(-1.0, |time| time.as_second() as f64))
    }

    fn strftime(&mut self, arguments: &[Expr]) -> Result<Value> {
        let format = match (arguments.first(), &self.globals[special::PROCINFO]) {
            (Some(format), _) => self.text(format)?,
            (None, Value::Array(info)) if let Some(format) = info.borrow().get(Key::Text(b"strftime")) => {
                self.to_text(format.clone())
            }
            (None, _) => TIME_FORMAT.into(),
        };
        let time = match arguments.get(1) {
            Some(seconds) => Timestamp::from_second(self.number(seconds)? as i64).ok(),
            None => Some(Timestamp::now()),
        };
        let zone = self.zone(arguments.get(2))?;
        Ok(time.map(|time| strftime(&format, &time.to_zoned_datetime(zone))).unwrap_or_default().into())
    }
}

/// gawk drops the high bits that a double cannot hold along with the low ones.
fn exact_bits(bits: u64) -> f64 {
    let shift = bits.trailing_zeros().min(11);
    (((bits >> shift) & ((1 << 53) - 1)) << shift) as f64
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Unset => "untyped",
        Value::Number(_) => "number",
        Value::Input(_) if value.numeric().is_some() => "strnum",
        Value::String(_) | Value::Input(_) => "string",
        Value::Regex(_) => "regexp",
        Value::Array(_) => "array",
    }
}

fn deep_copy(value: Value, depth: usize) -> Value {
    let Value::Array(source) = value else { return value };
    let (source, mut copy) = (source.borrow(), Array::default());
    copy.depth = depth;
    for key in source.keys() {
        let key = Key::from_text(key.as_bytes().unwrap_or_default());
        *copy.entry(key) = deep_copy(source.get(key).cloned().unwrap_or_default(), depth + 1);
    }
    Value::Array(Rc::new(RefCell::new(copy)))
}
