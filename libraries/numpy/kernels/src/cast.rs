//! Converting between types, and lending elements as slices.

use std::marker::PhantomData;

use bytemuck::Pod;
use half::f16;
use heimdall_locks::MappedRwLockReadGuard;
use ndarray::ArrayViewD;
use num_complex::{Complex32, Complex64};
use num_traits::AsPrimitive;

use crate::scalar::truncate;
use crate::storage::Storage;
use crate::{Array, DType, Error, Result, guard};

/// A type that kernels compute in. `u8` stands for booleans, and holds 0 or 1.
pub trait Element: Pod + Send + Sync {
    const DTYPE: DType;
}

macro_rules! elements {
    ($($type:ty: $dtype:ident),*) => { $(impl Element for $type { const DTYPE: DType = DType::$dtype; })* };
}
elements!(u8: Bool, i64: I64, u64: U64, f32: F32, f64: F64, Complex64: C128);

/// Evaluates `$body` with `$T` as the Rust type of a real number.
macro_rules! with_primitive {
    ($dtype:expr, $T:ident => $body:expr) => {
        with_primitive!($dtype, $T => $body; Bool u8, I8 i8, I16 i16, I32 i32, I64 i64, U8 u8, U16 u16, U32 u32, U64 u64, F32 f32, F64 f64)
    };
    ($dtype:expr, $T:ident => $body:expr; $($name:ident $type:ty),*) => {
        match $dtype {
            $(DType::$name => { type $T = $type; $body })*
            _ => Err(Error::Unsupported),
        }
    };
}

/// An array whose elements are `T`s, aligned and in row-major order.
pub struct Dense<T>(Array, PhantomData<T>);

impl<T: Pod> Dense<T> {
    pub fn read(&self) -> MappedRwLockReadGuard<'_, [T]> {
        let (start, length) = (self.0.offset.cast_unsigned(), self.0.size() * self.0.dtype.size());
        MappedRwLockReadGuard::map(self.0.bytes(), |bytes| {
            if length == 0 { &[][..] } else { bytemuck::cast_slice(&bytes[start..start + length]) }
        })
    }

    pub fn with_view<R>(&self, action: impl FnOnce(ArrayViewD<'_, T>) -> R) -> R {
        let values = self.read();
        action(ArrayViewD::from_shape(self.0.shape(), &values).expect("a dense array fills its shape"))
    }
}

impl Array {
    /// The elements as `T`s. Nothing is copied if they are laid out so already.
    pub fn dense<T: Element>(&self) -> Result<Dense<T>> {
        self.cast(&T::DTYPE)?.packed()
    }

    /// The bytes of the elements, seen as `T`s.
    pub fn packed<T: Pod>(&self) -> Result<Dense<T>> {
        let address = self.bytes().as_ptr().addr().wrapping_add_signed(self.offset);
        let is_ready = self.is_contiguous() && address.is_multiple_of(align_of::<T>());
        Ok(Dense(if is_ready { self.clone() } else { self.copy()? }, PhantomData))
    }

    fn convert<S: Pod, D: Pod + Send + Sync>(&self, dtype: &DType, convert: impl Fn(S) -> D) -> Result<Self> {
        let values = guard::collect(self.packed::<S>()?.read().iter().map(|&value| convert(value)))?;
        Ok(Self::over(Storage::Plain(Box::new(values)), dtype.clone(), &self.shape))
    }

    /// The array itself if it has the type. Only numbers convert to numbers here, and text to text.
    pub fn cast(&self, to: &DType) -> Result<Self> {
        use DType::*;
        match (&self.dtype, to) {
            (from, _) if from == to => Ok(self.clone()),
            (Str(_), Str(_)) | (Bytes(_), Bytes(_)) => self.resize_text(to),
            (from, _) if !from.is_number() || !to.is_number() => Err(Error::Unsupported),
            (F16, _) => self.convert(&F32, |bits| f16::from_bits(bits).to_f32())?.cast(to),
            (C64, _) => self.convert(&C128, |z: Complex32| Complex64::new(z.re.into(), z.im.into()))?.cast(to),
            (C128, C64) => self.convert(to, |z: Complex64| Complex32::new(z.re as f32, z.im as f32)),
            (C128, Bool) => self.convert(to, |z: Complex64| u8::from(z != Complex64::ZERO)),
            (C128, _) => self.convert(&F64, |z: Complex64| z.re)?.cast(to),
            (_, F16) => self.cast(&F64)?.convert(to, |value| f16::from_f64(value).to_bits()),
            (_, C64 | C128) => self.cast(&F64)?.convert(&C128, |value: f64| Complex64::from(value))?.cast(to),
            (from, Bool) => with_primitive!(from, S => self.convert(to, |value: S| u8::from(value != S::default()))),
            (from, F64) => with_primitive!(from, S => self.convert::<S, f64>(to, AsPrimitive::as_)),
            (from, F32) => with_primitive!(from, S => self.convert::<S, f32>(to, AsPrimitive::as_)),
            (F32, _) => self.cast(&F64)?.cast(to),
            (F64, I64) => self.convert(to, truncate),
            (F64, I32) => self.convert(to, |value: f64| i32::try_from(truncate(value)).unwrap_or(i32::MIN)),
            (F64, U64) => self.convert(to, |x: f64| if x > 0.0 { x as u64 } else { truncate(x).cast_unsigned() }),
            (I64, _) => with_primitive!(to, D => self.convert::<i64, D>(to, AsPrimitive::as_)),
            (from, I64) => with_primitive!(from, S => self.convert::<S, i64>(to, AsPrimitive::as_)),
            _ => self.cast(&I64)?.cast(to),
        }
    }

    fn resize_text(&self, to: &DType) -> Result<Self> {
        let resized = Self::zeros(to.clone(), &self.shape)?;
        let kept = if to.size() < self.dtype.size() { to } else { &self.dtype };
        Self { dtype: kept.clone(), ..resized.clone() }.assign(&Self { dtype: kept.clone(), ..self.clone() })?;
        Ok(resized)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{floats, integers, values};

    #[test]
    fn floats_are_cut_towards_zero() {
        assert_eq!(values::<i64>(floats(&[1.9, -1.9]).cast(&DType::I32)), [1, -1]);
    }

    #[test]
    fn narrow_integers_wrap_round() {
        assert_eq!(values::<i64>(integers(&[256, -1]).cast(&DType::U8)), [0, 255]);
    }

    #[test]
    fn whatever_is_not_zero_is_true() {
        assert_eq!(values::<u8>(floats(&[0.0, 0.5, f64::NAN]).cast(&DType::Bool)), [0, 1, 1]);
    }
}
