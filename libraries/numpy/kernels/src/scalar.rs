//! One element, outside any array.

use std::any::Any;
use std::sync::Arc;

use bytemuck::{bytes_of, pod_read_unaligned as read};
use half::f16;
use num_complex::{Complex32, Complex64};

use crate::DType;

/// A value of the host language. `None` is what a new array holds.
pub type Object = Option<Arc<dyn Any + Send + Sync>>;

/// Each number in the widest type of its kind. Times are `Int`s, and records are `Bytes`.
#[derive(Clone, Debug)]
pub enum Scalar {
    Bool(bool),
    Int(i64),
    UInt(u64),
    Float(f64),
    Complex(Complex64),
    Str(String),
    Bytes(Vec<u8>),
    Object(Object),
}

/// As the processor converts: whatever does not fit becomes the least integer.
pub(crate) fn truncate(value: f64) -> i64 {
    if value < i64::MAX as f64 { value as i64 } else { i64::MIN }
}

impl Scalar {
    pub fn to_f64(&self) -> f64 {
        match *self {
            Self::Bool(value) => f64::from(value),
            Self::Int(value) => value as f64,
            Self::UInt(value) => value as f64,
            Self::Float(value) => value,
            Self::Complex(value) => value.re,
            _ => f64::NAN,
        }
    }

    pub fn to_i64(&self) -> i64 {
        match *self {
            Self::Int(value) => value,
            Self::UInt(value) => value.cast_signed(),
            _ => truncate(self.to_f64()),
        }
    }

    pub fn to_complex(&self) -> Complex64 {
        if let Self::Complex(value) = *self { value } else { self.to_f64().into() }
    }

    pub fn is_nonzero(&self) -> bool {
        self.to_complex() != Complex64::ZERO
    }

    /// `bytes` is one element of `dtype`.
    pub(crate) fn decode(bytes: &[u8], dtype: &DType) -> Self {
        match dtype {
            DType::Bool => Self::Bool(bytes[0] != 0),
            DType::I8 => Self::Int(read::<i8>(bytes).into()),
            DType::I16 => Self::Int(read::<i16>(bytes).into()),
            DType::I32 => Self::Int(read::<i32>(bytes).into()),
            DType::I64 | DType::DateTime(_) | DType::TimeDelta(_) => Self::Int(read(bytes)),
            DType::U8 => Self::UInt(bytes[0].into()),
            DType::U16 => Self::UInt(read::<u16>(bytes).into()),
            DType::U32 => Self::UInt(read::<u32>(bytes).into()),
            DType::U64 => Self::UInt(read(bytes)),
            DType::F16 => Self::Float(f16::from_bits(read(bytes)).into()),
            DType::F32 => Self::Float(read::<f32>(bytes).into()),
            DType::F64 => Self::Float(read(bytes)),
            DType::C64 => {
                Self::Complex(Complex64::new(read::<f32>(&bytes[..4]).into(), read::<f32>(&bytes[4..]).into()))
            }
            DType::C128 => Self::Complex(read(bytes)),
            DType::Str(_) => {
                let letter = |unit: &[u8; 4]| char::from_u32(u32::from_ne_bytes(*unit)).unwrap_or('\u{fffd}');
                let mut text: String = bytes.as_chunks().0.iter().map(letter).collect();
                text.truncate(text.trim_end_matches('\0').len());
                Self::Str(text)
            }
            DType::Bytes(_) => {
                Self::Bytes(bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)].into())
            }
            DType::Record(_) | DType::Object => Self::Bytes(bytes.into()),
        }
    }

    /// Numbers wrap or round as in C, and text is cut to fit.
    pub(crate) fn encode(&self, bytes: &mut [u8], dtype: &DType) {
        match (dtype, self) {
            (_, Self::Str(text)) => {
                bytes.fill(0);
                for (unit, letter) in bytes.as_chunks_mut().0.iter_mut().zip(text.chars()) {
                    *unit = u32::from(letter).to_ne_bytes();
                }
            }
            (_, Self::Bytes(source)) => {
                bytes.fill(0);
                bytes.iter_mut().zip(source).for_each(|(to, from)| *to = *from);
            }
            (DType::Bool, _) => bytes[0] = self.is_nonzero().into(),
            (DType::F16, _) => bytes.copy_from_slice(&f16::from_f64(self.to_f64()).to_ne_bytes()),
            (DType::F32, _) => bytes.copy_from_slice(&(self.to_f64() as f32).to_ne_bytes()),
            (DType::F64, _) => bytes.copy_from_slice(&self.to_f64().to_ne_bytes()),
            (DType::C64, _) => {
                let value = self.to_complex();
                bytes.copy_from_slice(bytes_of(&Complex32::new(value.re as f32, value.im as f32)));
            }
            (DType::C128, _) => bytes.copy_from_slice(bytes_of(&self.to_complex())),
            _ => bytes.iter_mut().zip(self.to_i64().to_le_bytes()).for_each(|(to, from)| *to = from),
        }
    }
}
