//! Decimal floating-point arithmetic of any precision, after the General Decimal Arithmetic specification.
//!
//! A [`Decimal`] is an exact value. A [`Calculation`] applies operations under a [`Context`], which says how to round,
//! and gathers the [`Conditions`] that they meet. It refuses a number longer than its caller allows, with [`TooLong`],
//! before it takes the memory. Long loops have checkpoints.
//!
//! ```
//! use heimdall_decimal::{Calculation, Conditions, Context, Decimal, Notation};
//!
//! let mut calculation = Calculation::new(Context { precision: 5, ..Context::DEFAULT }, 1000);
//! let share = calculation.divide(&Decimal::parse("10.00").unwrap(), &Decimal::from(3)).unwrap();
//! assert_eq!(share.to_text(Notation::Scientific, true), "3.3333");
//! assert_eq!(calculation.conditions, Conditions::INEXACT | Conditions::ROUNDED);
//! ```

mod arithmetic;
mod calculation;
mod coefficient;
mod context;
mod conversion;
mod digits;
mod exponents;
mod fixed_point;
mod format;
mod number;
mod ordering;
mod powers;
mod text;

pub use calculation::{Calculation, Outcome, TooLong};
pub use coefficient::Coefficient;
pub use context::{Conditions, Context, Rounding};
pub use format::{Format, Punctuation};
pub use number::{Decimal, Kind};
pub use text::Notation;
