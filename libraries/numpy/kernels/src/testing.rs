//! What the kernels' tests share.

use std::cell::Cell;

use crate::guard::{self, Guard};
use crate::{Array, Element, Result};

thread_local! {
    static ROOM: Cell<usize> = const { Cell::new(usize::MAX) };
    static IS_CANCELLED: Cell<bool> = const { Cell::new(false) };
}

/// The guard is for the whole process, so its answers depend on the thread, which each test has to itself.
fn install_guard() {
    guard::install(Guard { has_room: |bytes| bytes <= ROOM.get(), is_cancelled: || IS_CANCELLED.get() });
}

pub fn limit_memory(bytes: usize) {
    install_guard();
    ROOM.set(bytes);
}

pub fn cancel() {
    install_guard();
    IS_CANCELLED.set(true);
}

/// The elements in row-major order.
#[track_caller]
pub fn values<T: Element>(array: Result<Array>) -> Vec<T> {
    array.unwrap().dense::<T>().unwrap().read().to_vec()
}

pub fn integers(values: &[i64]) -> Array {
    Array::vector(values.to_vec())
}

pub fn floats(values: &[f64]) -> Array {
    Array::vector(values.to_vec())
}

/// `[[0, 1, 2], [3, 4, 5]]`
pub fn table() -> Array {
    Array::from_vec((0..6_i64).collect(), &[2, 3])
}

pub fn square(rows: [[f64; 2]; 2]) -> Array {
    Array::from_vec(rows.concat(), &[2, 2])
}

#[track_caller]
pub fn assert_close(got: &[f64], want: &[f64]) {
    let is_close = got.len() == want.len() && got.iter().zip(want).all(|(x, y)| (x - y).abs() < 1e-10);
    assert!(is_close, "{got:?} is not {want:?}");
}
