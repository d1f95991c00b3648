//! N-dimensional arrays with the semantics of NumPy, and no Python.
//!
//! - An [`Array`] is a [`DType`], a shape and strides over shared storage, so slicing and transposing copy nothing. Any
//!   `Vec` of numbers becomes storage as it is, and [`Array::dense`] lends the elements back as a slice or as an
//!   `ndarray` view. A table of records lends each of its fields as an array, which is what a data frame's column needs.
//! - An [`Index`] picks from one axis, in [`Array::get`] and [`Array::set`].
//! - A [`Binary`] or [`Unary`] operation works on each element. It broadcasts and promotes its operands, and notes the
//!   floating-point exceptions in [`Faults`]. [`Array::reduce`] folds axes with a binary one.
//!
//! A kernel gives [`Error::Unsupported`] for a type that it does not take, so that the caller can try another way. The
//! host's [`guard::Guard`] is asked before each large allocation, and during long work.
//!
//! ```
//! use heimdall_arrays::{Array, Binary, DType, Faults, Index};
//!
//! let column = Array::from_vec(vec![1.0, 2.0], &[2, 1]);
//! let row = Array::vector(vec![10_i64, 20]);
//! let table = Binary::Add.apply(&column, &row, &mut Faults::default())?;
//! assert_eq!(*table.get(&[Index::At(-1)])?.dense::<f64>()?.read(), [12.0, 22.0]);
//!
//! let totals = table.reduce(Binary::Add, &[0], &DType::F64, false)?;
//! assert_eq!(*totals.dense::<f64>()?.read(), [23.0, 43.0]);
//! # Ok::<(), heimdall_arrays::Error>(())
//! ```

// The crate is a seam within Heimdall, and promises nothing to others.
#![doc(hidden)]

mod array;
mod cast;
mod copy;
mod dtype;
mod error;
pub mod fft;
pub mod format;
pub mod guard;
mod index;
mod layout;
pub mod linalg;
mod pages;
pub mod parallel;
pub mod random;
mod reduce;
mod scalar;
pub mod series;
mod sort;
mod storage;
#[cfg(test)]
mod testing;
mod ufunc;

pub use array::Array;
pub use cast::{Dense, Element};
pub use dtype::{DType, Field, Kind, Record, TimeUnit};
pub use error::{Error, Result};
pub use index::Index;
pub use layout::{Shape, broadcast_shapes, shape_text};
pub use num_complex::Complex64;
pub use scalar::{Object, Scalar};
pub use ufunc::{Binary, Faults, Unary, choose};
