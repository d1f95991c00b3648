//! Operations on integers so large that one of them can outlast a time limit.

use heimdall_rustpython_checkpoint::checkpoint;
use malachite_bigint::BigInt;
use num_integer::Integer;
use num_traits::Pow;

use super::interruptible::abandonable;
use crate::{PyResult, VirtualMachine};

/// Below this many bits, the slowest operation takes some tens of milliseconds.
pub const LARGE: u64 = 1 << 19;
/// With an operand below this many bits, an operation takes hardly longer than a copy.
const SMALL: u64 = 1 << 12;
/// How many times the size of its result a multiplication may need, as it goes through a transform.
const WORKING_ROOM: u64 = 4;

fn check_room(bits: u64, vm: &VirtualMachine) -> PyResult<()> {
    super::room::check(usize::try_from((bits / 8).saturating_mul(WORKING_ROOM)).unwrap_or(usize::MAX), vm)
}

#[inline]
pub fn apply<T: Send + 'static>(
    left: &BigInt,
    right: &BigInt,
    vm: &VirtualMachine,
    operation: impl FnOnce(&BigInt, &BigInt) -> T + Send + 'static,
) -> PyResult<T> {
    if right.bits() < SMALL || left.bits() < SMALL || left.bits().max(right.bits()) <= LARGE {
        return Ok(operation(left, right));
    }
    check_room(left.bits() + right.bits(), vm)?;
    let (left, right) = (left.clone(), right.clone());
    abandonable(vm, move || operation(&left, &right))
}

pub(crate) fn multiply(left: &BigInt, right: &BigInt, vm: &VirtualMachine) -> PyResult<BigInt> {
    apply(left, right, vm, |left, right| left * right)
}

/// Runs work that multiplies about this many small numbers, and has checkpoints.
pub fn product_of<T: Send + 'static>(
    factors: u64,
    vm: &VirtualMachine,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    const BITS_IN_A_FACTOR: u64 = 32;
    let bits = factors.saturating_mul(BITS_IN_A_FACTOR);
    if bits <= LARGE {
        return Ok(work());
    }
    check_room(bits, vm)?;
    abandonable(vm, work)
}

/// Squares and multiplies, with `reduce` and a checkpoint after each step.
fn by_squaring(base: &BigInt, exponent: &BigInt, reduce: impl Fn(BigInt) -> BigInt) -> BigInt {
    let mut result = reduce(BigInt::from(1));
    for place in (0..exponent.bits()).rev() {
        checkpoint();
        result = reduce(Pow::pow(&result, 2u64));
        if exponent.bit(place) {
            result = reduce(result * base);
        }
    }
    result
}

pub(crate) fn power(base: &BigInt, exponent: u64, vm: &VirtualMachine) -> PyResult<BigInt> {
    // Factors of two only shift the result.
    let twos = base.trailing_zeros().unwrap_or(0);
    let odd_bits = base.bits() - twos;
    let bits = odd_bits.saturating_mul(exponent);
    if odd_bits <= 1 || bits <= 4 * LARGE {
        return Ok(Pow::pow(base, exponent));
    }
    check_room(bits, vm)?;
    let odd = base >> twos;
    abandonable(vm, move || by_squaring(&odd, &exponent.into(), |number| number) << (twos * exponent))
}

/// The exponent is not negative, and the modulus is not zero.
pub(crate) fn power_modulo(
    base: &BigInt,
    exponent: &BigInt,
    modulus: &BigInt,
    vm: &VirtualMachine,
) -> PyResult<BigInt> {
    /// The cost for a key of 4,096 bits, which takes some tens of milliseconds.
    const QUICK: u64 = 4096 * 64 * 64;
    let cost = exponent.bits().saturating_mul(modulus.bits().div_ceil(64).saturating_pow(2));
    if cost <= QUICK {
        return Ok(base.modpow(exponent, modulus));
    }
    let (base, exponent, modulus) = (base.clone(), exponent.clone(), modulus.clone());
    abandonable(vm, move || match cost / QUICK {
        // The library's way is quicker, and ends within a second.
        0..=32 => base.modpow(&exponent, &modulus),
        _ => by_squaring(&base.mod_floor(&modulus), &exponent, |number| number.mod_floor(&modulus)),
    })
}
