//! SQLite's five kinds of value.

use std::fmt::{self, Write};

use turso_core::Numeric;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Integer(i64),
    Real(f64),
    Text(String),
    Blob(Vec<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueRef<'a> {
    Null,
    Integer(i64),
    Real(f64),
    Text(&'a str),
    Blob(&'a [u8]),
}

impl Value {
    pub fn as_ref(&self) -> ValueRef<'_> {
        match self {
            Self::Null => ValueRef::Null,
            Self::Integer(number) => ValueRef::Integer(*number),
            Self::Real(number) => ValueRef::Real(*number),
            Self::Text(text) => ValueRef::Text(text),
            Self::Blob(bytes) => ValueRef::Blob(bytes),
        }
    }

    /// Its text, which is empty for any other kind.
    pub(crate) fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub(crate) fn into_engine(self) -> turso_core::Value {
        match self {
            Self::Null => turso_core::Value::Null,
            Self::Integer(number) => turso_core::Value::from_i64(number),
            Self::Real(number) => turso_core::Value::from_f64(number),
            Self::Text(text) => turso_core::Value::from_text(text),
            Self::Blob(bytes) => turso_core::Value::Blob(bytes),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> ValueRef<'a> {
    pub(crate) fn of(value: &'a turso_core::Value) -> Self {
        match value {
            turso_core::Value::Null => Self::Null,
            turso_core::Value::Numeric(Numeric::Integer(number)) => Self::Integer(*number),
            turso_core::Value::Numeric(Numeric::Float(number)) => Self::Real((*number).into()),
            turso_core::Value::Text(text) => Self::Text(text.as_str()),
            turso_core::Value::Blob(bytes) => Self::Blob(bytes),
        }
    }

    pub fn to_owned(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Integer(number) => Value::Integer(number),
            Self::Real(number) => Value::Real(number),
            Self::Text(text) => Value::Text(text.into()),
            Self::Blob(bytes) => Value::Blob(bytes.into()),
        }
    }

    /// As a literal of SQL that gives the same value back.
    pub fn literal(self) -> String {
        match self {
            Self::Null => "NULL".into(),
            Self::Real(number) if number.is_infinite() => if number > 0.0 { "9.0e+999" } else { "-9.0e+999" }.into(),
            Self::Real(number) if self.to_string().parse() != Ok(number) => format!("{number:?}"),
            Self::Text(text) => crate::text::quoted(text, '\''),
            Self::Blob(bytes) => {
                let mut literal = String::from("X'");
                for byte in bytes {
                    let _ = write!(literal, "{byte:02x}");
                }
                literal + "'"
            }
            _ => self.to_string(),
        }
    }
}

/// As a cast to text gives it.
impl fmt::Display for ValueRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Integer(number) => number.fmt(formatter),
            Self::Real(number) => turso_core::Value::from_f64(*number).fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
            Self::Blob(bytes) => String::from_utf8_lossy(bytes).fmt(formatter),
        }
    }
}
