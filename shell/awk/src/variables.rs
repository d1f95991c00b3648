//! Reading and assigning variables, fields and array elements.

use std::cell::RefCell;
use std::rc::Rc;

use bstr::ByteSlice;

use super::array::{Array, Key};
use super::ast::{Expr, Place, Variable, special};
use super::input::Terminator;
use super::interpreter::{Interpreter, Result, fatal};
use super::pattern::Pattern;
use super::printf::Formatter;
use super::record::Splitter;
use super::value::{ArrayRef, Text, Value};

const MAX_FIELDS: usize = 10_000_000;
const MAX_ARRAY_DEPTH: usize = 500;
const MAX_DYNAMIC_PATTERNS: usize = 5000;

/// A place whose subscripts have been evaluated.
pub(super) enum Location {
    Variable(Variable),
    FieldCount,
    Field(usize),
    Element(ArrayRef, Subscript),
}

pub(super) enum Subscript {
    Integer(i32),
    Text(Text),
}

impl Subscript {
    pub fn key(&self) -> Key<'_> {
        match self {
            Self::Integer(number) => Key::Integer(*number),
            Self::Text(text) => Key::from_text(text),
        }
    }
}

impl Interpreter<'_> {
    pub fn slot(&mut self, variable: Variable) -> &mut Value {
        match variable {
            Variable::Global(slot) => &mut self.globals[slot],
            Variable::Local(slot) => &mut self.locals[self.frame.base + slot],
        }
    }

    fn describe(&self, place: &Place) -> String {
        match place {
            Place::Variable(variable) => self.variable_name(*variable).to_owned(),
            Place::Element(array, _) => format!("{}[...]", self.describe(array)),
            Place::FieldCount => "NF".to_owned(),
            Place::Field(_) => "$".to_owned(),
        }
    }

    fn variable_name(&self, variable: Variable) -> &str {
        match variable {
            Variable::Global(slot) => &self.program.globals[slot],
            Variable::Local(slot) => &self.program.functions[self.frame.function].params[slot].name,
        }
    }

    #[cold]
    pub fn not_a_scalar<T>(&self, place: &Place) -> Result<T> {
        fatal(format!("attempt to use array `{}' in a scalar context", self.describe(place)))
    }

    /// The special variable `slot`, as text.
    pub fn setting(&self, slot: usize) -> &[u8] {
        self.globals[slot].as_bytes().unwrap_or_default()
    }

    pub fn formatter(&self, format_slot: usize) -> Formatter<'_> {
        Formatter { number_format: self.setting(format_slot), chars: self.chars }
    }

    pub fn to_text(&self, value: Value) -> Text {
        if let Value::String(text) | Value::Input(text) = value {
            return text;
        }
        let mut text = Vec::new();
        self.formatter(special::CONVFMT).value(&value, &mut text);
        text.into()
    }

    pub fn to_subscript(&self, value: Value) -> Subscript {
        match value {
            Value::Number(number) if f64::from(number as i32) == number => Subscript::Integer(number as i32),
            _ => Subscript::Text(self.to_text(value)),
        }
    }

    pub fn subscript(&mut self, parts: &[Expr]) -> Result<Subscript> {
        if let [only] = parts {
            let value = self.eval(only)?;
            return Ok(self.to_subscript(value));
        }
        let start = self.scratch.len();
        for (index, part) in parts.iter().enumerate() {
            if index > 0 {
                self.push_setting(special::SUBSEP);
            }
            self.push_text(part, special::CONVFMT)?;
        }
        Ok(Subscript::Text(self.pop_text(start)))
    }

    /// The array at `place`, which becomes one if it is unset.
    pub fn array(&mut self, place: &Place) -> Result<ArrayRef> {
        let array = match place {
            Place::Variable(variable) => become_array(self.slot(*variable), 0),
            Place::Element(parent, parts) => {
                let (subscript, parent) = (self.subscript(parts)?, self.array(parent)?);
                let mut parent = parent.borrow_mut();
                let depth = parent.depth + 1;
                if depth > MAX_ARRAY_DEPTH {
                    return fatal(format!("arrays nest more than {MAX_ARRAY_DEPTH} levels deep"));
                }
                become_array(parent.entry(subscript.key()), depth)
            }
            _ => None,
        };
        array.map_or_else(|| fatal(format!("attempt to use scalar `{}' as an array", self.describe(place))), Ok)
    }

    /// An argument for a function that may use it as an array, or as a scalar if it is one.
    pub fn array_if_unset(&mut self, place: &Place) -> Result<Value> {
        Ok(match self.locate(place)? {
            Location::Variable(variable) => {
                become_array(self.slot(variable), 0);
                self.slot(variable).clone()
            }
            Location::Element(parent, subscript) => {
                let mut parent = parent.borrow_mut();
                let depth = parent.depth + 1;
                let element = parent.entry(subscript.key());
                if depth <= MAX_ARRAY_DEPTH {
                    become_array(element, depth);
                }
                element.clone()
            }
            location => self.load(&location)?,
        })
    }

    pub fn locate(&mut self, place: &Place) -> Result<Location> {
        Ok(match place {
            Place::Variable(variable) => Location::Variable(*variable),
            Place::FieldCount => Location::FieldCount,
            Place::Field(index) => match self.number(index)? as i64 {
                number @ ..0 => return fatal(format!("attempt to access field {number}")),
                number => Location::Field(number as usize),
            },
            Place::Element(array, parts) => {
                let subscript = self.subscript(parts)?;
                Location::Element(self.array(array)?, subscript)
            }
        })
    }

    pub fn load(&mut self, location: &Location) -> Result<Value> {
        Ok(match location {
            Location::Variable(variable) => self.slot(*variable).clone(),
            Location::FieldCount => Value::count(self.record.field_count()?),
            Location::Field(0) => Value::input(self.line()),
            Location::Field(number) => self.record.field(*number)?,
            Location::Element(array, subscript) => array.borrow_mut().entry(subscript.key()).clone(),
        })
    }

    /// `$0`
    pub fn line(&mut self) -> &[u8] {
        let setting = |slot: usize| self.globals[slot].as_bytes().unwrap_or_default();
        self.record
            .rebuild(setting(special::OFS), Formatter { number_format: setting(special::CONVFMT), chars: self.chars });
        self.record.text()
    }

    pub fn assign(&mut self, place: &Place, value: Value) -> Result<()> {
        let location = self.locate(place)?;
        self.store(&location, value)
    }

    pub fn store(&mut self, location: &Location, value: Value) -> Result<()> {
        match location {
            Location::Variable(Variable::Global(slot @ ..=special::IGNORECASE)) => self.change_setting(*slot, value)?,
            Location::Variable(variable) => match self.slot(*variable) {
                Value::Array(_) => return self.not_a_scalar(&Place::Variable(*variable)),
                slot => *slot = value,
            },
            Location::FieldCount => match value.number() as i64 {
                ..0 => return fatal("NF set to negative value"),
                count => self.fields_up_to(count as usize)?.truncate(count as usize),
            },
            Location::Field(0) => self.record.swap_in(&mut self.to_text(value).to_vec(), &self.splitter),
            Location::Field(number) => self.fields_up_to(*number)?[number - 1] = value,
            Location::Element(array, subscript) => match array.borrow_mut().entry(subscript.key()) {
                Value::Array(_) => return fatal("attempt to use a subarray in a scalar context"),
                element => *element = value,
            },
        }
        Ok(())
    }

    fn fields_up_to(&mut self, count: usize) -> Result<&mut Vec<Value>> {
        if count > MAX_FIELDS {
            return fatal(format!("field {count} is past the limit of {MAX_FIELDS}"));
        }
        let fields = self.record.edit()?;
        fields.resize(count.max(fields.len()), Value::input(b""));
        Ok(fields)
    }

    fn change_setting(&mut self, slot: usize, value: Value) -> Result<()> {
        // Fields that changed before now are joined with the old `OFS`.
        self.line();
        self.globals[slot] = match value {
            Value::Number(_) if slot != special::IGNORECASE => self.to_text(value).into(),
            _ => value,
        };
        match slot {
            special::IGNORECASE if matches!(self.terminator, Terminator::Csv) => {
                self.ignore_case = self.globals[slot].is_true();
                return Ok(());
            }
            ..=special::RS if matches!(self.terminator, Terminator::Csv) => {
                if !std::mem::replace(&mut self.has_warned_of_csv, true) {
                    let name = &self.program.globals[slot];
                    self.context.warn(format_args!("warning: assignment to {name} has no effect when using --csv"));
                }
                return Ok(());
            }
            special::FS | special::FIELDWIDTHS | special::FPAT => {
                self.splitting_by = slot;
                if let Value::Array(info) = &self.globals[special::PROCINFO] {
                    info.borrow_mut().set("FS", self.program.globals[slot].as_str());
                }
            }
            special::RS | special::IGNORECASE => {
                self.ignore_case = self.globals[special::IGNORECASE].is_true();
                self.terminator = self.record_terminator()?;
            }
            _ => return Ok(()),
        }
        self.splitter = Rc::new(self.record_splitter()?);
        Ok(())
    }

    fn record_splitter(&mut self) -> Result<Splitter> {
        let setting = self.globals[self.splitting_by].clone();
        match (self.splitting_by, setting.as_bytes().unwrap_or_default()) {
            (special::FPAT, _) => Ok(Splitter::Content(
                self.pattern_of(setting)?.regex(self.ignore_case).clone(),
                self.context.cancel().clone(),
            )),
            (special::FIELDWIDTHS, widths) => match widths.fields().map(field_width).collect() {
                Some(widths) => Ok(Splitter::Widths(widths, self.chars)),
                None => fatal(format!("invalid FIELDWIDTHS value `{}'", widths.as_bstr())),
            },
            // In a paragraph a newline also ends a field.
            (_, &[separator]) if separator != b' ' && self.setting(special::RS).is_empty() => {
                self.splitter_for(format!("[\\x{separator:02x}\n]").as_str().into())
            }
            _ => self.splitter_for(setting),
        }
    }

    /// What `separator` means as `FS`, or as the third argument of `split`.
    pub fn splitter_for(&mut self, separator: Value) -> Result<Splitter> {
        let is_regex = matches!(separator, Value::Regex(_));
        Ok(match separator.as_bytes() {
            Some(b"") => Splitter::EachCharacter(self.chars),
            Some(b" ") if !is_regex => Splitter::Blanks,
            Some(&[byte]) if !is_regex => Splitter::Byte(byte),
            _ => Splitter::Separator(
                self.pattern_of(separator)?.regex(self.ignore_case).clone(),
                self.context.cancel().clone(),
            ),
        })
    }

    pub fn pattern_of(&mut self, value: Value) -> Result<Rc<Pattern>> {
        if let Value::Regex(pattern) = value {
            return Ok(pattern);
        }
        let source = self.to_text(value);
        if let Some(pattern) = self.patterns.get(&*source) {
            return Ok(pattern.clone());
        }
        let pattern = Pattern::new(&source, self.chars.are_bytes()).or_else(fatal)?;
        if self.patterns.len() >= MAX_DYNAMIC_PATTERNS {
            self.patterns.clear();
        }
        self.patterns.insert(source.to_vec(), pattern.clone());
        Ok(pattern)
    }
}

fn become_array(value: &mut Value, depth: usize) -> Option<ArrayRef> {
    if let Value::Unset = value {
        let mut array = Array::default();
        array.depth = depth;
        *value = Value::Array(Rc::new(RefCell::new(array)));
    }
    if let Value::Array(array) = value { Some(array.clone()) } else { None }
}

/// One word of `FIELDWIDTHS`: `width` or `skip:width`, where `*` is all that is left.
fn field_width(word: &[u8]) -> Option<(usize, usize)> {
    let word = word.to_str().ok()?;
    let (skip, width) = word.split_once(':').unwrap_or(("0", word));
    Some((skip.parse().ok()?, if width == "*" { usize::MAX } else { width.parse().ok()? }))
}
