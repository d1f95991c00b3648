//! N-dimensional arrays with the semantics of NumPy.
//!
//! An [`Array`] is a [`DType`], a shape and strides over shared storage, so slicing and transposing copy nothing. Any
//! `Vec` of numbers becomes storage as it is, and [`Array::dense`] lends the elements back as a slice or as an
//! `ndarray` view. A column of a data frame is a one-dimensional array, and a table of records lends its fields as such.
//!
//! ```
//! use heimdall_arrays::{Array, Binary, Faults};
//!
//! let column = Array::from_vec(vec![1.0, 2.0], &[2, 1]);
//! let row = Array::from_vec(vec![10_i64, 20], &[2]);
//! let table = Binary::Add.apply(&column, &row, &mut Faults::default())?;
//! assert_eq!(*table.dense::<f64>()?.read(), [11.0, 21.0, 12.0, 22.0]);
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
pub mod random;
mod reduce;
mod scalar;
pub mod series;
mod sort;
mod storage;
mod ufunc;

pub use array::Array;
pub use cast::{Dense, Element};
pub use dtype::{DType, Field, Record, TimeUnit};
pub use error::{Error, Result};
pub use index::Index;
pub use layout::{Shape, broadcast_shapes, shape_text};
pub use num_complex::Complex64;
pub use scalar::{Object, Scalar};
pub use ufunc::{Binary, Faults, Unary, choose};
