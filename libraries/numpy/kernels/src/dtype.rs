//! The types of elements, and NumPy 2's rules for mixing them.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DType {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F16,
    F32,
    F64,
    C64,
    C128,
    /// This many code points, padded with zeros.
    Str(usize),
    Bytes(usize),
    /// Units since 1970 in an `i64`, whose least value means "not a time".
    DateTime(TimeUnit),
    TimeDelta(TimeUnit),
    Object,
    Record(Arc<Record>),
}

/// A family of types that differ only in width or unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Signed,
    Unsigned,
    Float,
    Complex,
    Str,
    Bytes,
    DateTime,
    TimeDelta,
    Object,
    Record,
}

impl Kind {
    const ALL: [Self; 11] = [
        Self::Bool,
        Self::Signed,
        Self::Unsigned,
        Self::Float,
        Self::Complex,
        Self::Str,
        Self::Bytes,
        Self::DateTime,
        Self::TimeDelta,
        Self::Object,
        Self::Record,
    ];

    /// The value of NumPy's `dtype.kind`.
    pub fn letter(self) -> char {
        match self {
            Self::Bool => 'b',
            Self::Signed => 'i',
            Self::Unsigned => 'u',
            Self::Float => 'f',
            Self::Complex => 'c',
            Self::Str => 'U',
            Self::Bytes => 'S',
            Self::DateTime => 'M',
            Self::TimeDelta => 'm',
            Self::Object => 'O',
            Self::Record => 'V',
        }
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.letter() == letter)
    }
}

/// A position in [`TimeUnit::NAMES`], so that a finer unit is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimeUnit(usize);

impl TimeUnit {
    const NAMES: [&str; 11] = ["generic", "Y", "M", "W", "D", "h", "m", "s", "ms", "us", "ns"];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().position(|known| *known == name).map(Self)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self.0]
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Record {
    pub fields: Vec<Field>,
    pub size: usize,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: String,
    pub dtype: DType,
    pub offset: usize,
    pub shape: Vec<usize>,
}

use DType::*;

impl DType {
    pub const NUMBERS: [Self; 14] = [Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64, C64, C128];

    pub fn number(kind: Kind, size: usize) -> Option<Self> {
        Self::NUMBERS.into_iter().find(|dtype| dtype.kind() == kind && dtype.size() == size)
    }

    pub fn kind(&self) -> Kind {
        match self {
            Bool => Kind::Bool,
            I8 | I16 | I32 | I64 => Kind::Signed,
            U8 | U16 | U32 | U64 => Kind::Unsigned,
            F16 | F32 | F64 => Kind::Float,
            C64 | C128 => Kind::Complex,
            Str(_) => Kind::Str,
            Bytes(_) => Kind::Bytes,
            DateTime(_) => Kind::DateTime,
            TimeDelta(_) => Kind::TimeDelta,
            Object => Kind::Object,
            Record(_) => Kind::Record,
        }
    }

    /// The bytes of one element.
    pub fn size(&self) -> usize {
        match self {
            Bool | I8 | U8 => 1,
            I16 | U16 | F16 => 2,
            I32 | U32 | F32 => 4,
            I64 | U64 | F64 | C64 | DateTime(_) | TimeDelta(_) | Object => 8,
            C128 => 16,
            Str(length) => length.saturating_mul(4),
            Bytes(length) => *length,
            Record(record) => record.size,
        }
    }

    /// Booleans, integers, floats and complex numbers rank from 0 to 3. Nothing else has a rank.
    pub fn rank(&self) -> Option<u8> {
        match self.kind() {
            Kind::Bool => Some(0),
            Kind::Signed | Kind::Unsigned => Some(1),
            Kind::Float => Some(2),
            Kind::Complex => Some(3),
            _ => None,
        }
    }

    pub fn is_number(&self) -> bool {
        self.rank().is_some()
    }

    pub fn is_integer(&self) -> bool {
        self.rank() == Some(1)
    }

    /// The least and the greatest value of an integer type.
    pub fn range(&self) -> (i128, i128) {
        let bits = 8 * self.size().clamp(1, 8);
        if self.kind() == Kind::Unsigned { (0, (1 << bits) - 1) } else { (-(1 << (bits - 1)), (1 << (bits - 1)) - 1) }
    }

    /// The type of a complex number's parts.
    pub fn real(&self) -> Self {
        match self {
            C64 => F32,
            C128 => F64,
            other => other.clone(),
        }
    }

    /// The characters that any value needs as text.
    pub fn text_length(&self) -> Option<usize> {
        Some(match self {
            Str(length) | Bytes(length) => *length,
            U8 => 3,
            I8 => 4,
            Bool | U16 => 5,
            I16 => 6,
            U32 => 10,
            I32 => 11,
            U64 => 20,
            I64 => 21,
            F16 | F32 | F64 => 32,
            C64 | C128 => 64,
            _ => return None,
        })
    }

    /// The bytes of the smallest float that holds every value.
    fn float_size(&self) -> usize {
        if self.rank() < Some(2) { (self.size() * 2).min(8) } else { self.real().size() }
    }

    /// The smallest type that holds the values of both.
    pub fn promote(&self, other: &Self) -> Option<Self> {
        let length = || Some(self.text_length()?.max(other.text_length()?));
        match (self, other) {
            _ if self == other => Some(self.clone()),
            (Object, _) | (_, Object) => Some(Object),
            (Str(_), _) | (_, Str(_)) => length().map(Str),
            (Bytes(_), _) | (_, Bytes(_)) => length().map(Bytes),
            (TimeDelta(a), TimeDelta(b)) => Some(TimeDelta(*a.max(b))),
            (DateTime(a) | TimeDelta(a), DateTime(b) | TimeDelta(b)) => Some(DateTime(*a.max(b))),
            (TimeDelta(unit), count) | (count, TimeDelta(unit)) => (count.rank()? < 2).then_some(TimeDelta(*unit)),
            (Bool, wider) | (wider, Bool) => wider.is_number().then(|| wider.clone()),
            _ => match self.rank()?.max(other.rank()?) {
                3 => Self::number(Kind::Complex, 2 * self.float_size().max(other.float_size())),
                2 => Self::number(Kind::Float, self.float_size().max(other.float_size())),
                _ if self.kind() == other.kind() => Self::number(self.kind(), self.size().max(other.size())),
                _ => {
                    let signed_size = |dtype: &Self| dtype.size() * if dtype.kind() == Kind::Unsigned { 2 } else { 1 };
                    Some(Self::number(Kind::Signed, signed_size(self).max(signed_size(other))).unwrap_or(F64))
                }
            },
        }
    }

    /// As [`promote`](Self::promote), where `literal` is the type of a Python number, which has no width of its own.
    pub fn promote_literal(&self, literal: &Self) -> Option<Self> {
        match (self.rank(), literal.rank()) {
            (Some(ours), Some(theirs)) if ours >= theirs => Some(self.clone()),
            (Some(2), Some(3)) => self.promote(&C64),
            _ => self.promote(literal),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signed_and_unsigned_meet_in_a_wider_type() {
        assert_eq!(DType::I8.promote(&DType::U8), Some(DType::I16));
        assert_eq!(DType::I64.promote(&DType::U64), Some(DType::F64));
    }

    #[test]
    fn a_python_number_takes_the_width_of_the_array() {
        assert_eq!(DType::F32.promote_literal(&DType::F64), Some(DType::F32));
        assert_eq!(DType::I8.promote_literal(&DType::F64), Some(DType::F64));
    }

    #[test]
    fn a_number_beside_text_gets_room_for_its_digits() {
        assert_eq!(DType::Str(2).promote(&DType::I64), Some(DType::Str(21)));
    }

    #[test]
    fn each_kind_has_a_letter_of_its_own() {
        assert!(Kind::ALL.into_iter().all(|kind| Kind::from_letter(kind.letter()) == Some(kind)));
    }
}
