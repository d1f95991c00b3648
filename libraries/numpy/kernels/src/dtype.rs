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

    pub fn number(kind: char, size: usize) -> Option<Self> {
        Self::NUMBERS.into_iter().find(|dtype| dtype.kind() == kind && dtype.size() == size)
    }

    /// NumPy's letter for the family.
    pub fn kind(&self) -> char {
        match self {
            Bool => 'b',
            I8 | I16 | I32 | I64 => 'i',
            U8 | U16 | U32 | U64 => 'u',
            F16 | F32 | F64 => 'f',
            C64 | C128 => 'c',
            Str(_) => 'U',
            Bytes(_) => 'S',
            DateTime(_) => 'M',
            TimeDelta(_) => 'm',
            Object => 'O',
            Record(_) => 'V',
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
            'b' => Some(0),
            'i' | 'u' => Some(1),
            'f' => Some(2),
            'c' => Some(3),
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
        if self.kind() == 'u' { (0, (1 << bits) - 1) } else { (-(1 << (bits - 1)), (1 << (bits - 1)) - 1) }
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
                3 => Self::number('c', 2 * self.float_size().max(other.float_size())),
                2 => Self::number('f', self.float_size().max(other.float_size())),
                _ if self.kind() == other.kind() => Self::number(self.kind(), self.size().max(other.size())),
                _ => {
                    let signed_size = |dtype: &Self| dtype.size() * if dtype.kind() == 'u' { 2 } else { 1 };
                    Some(Self::number('i', signed_size(self).max(signed_size(other))).unwrap_or(F64))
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
