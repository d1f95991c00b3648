//! `factor`

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::quote::curly;
use heimdall_command::{Context, Outcome, flags};
use heimdall_shell_common::arguments::parse;
use num_integer::Integer;

flags! {
    /// Prints the prime factors of each NUMBER, or of those on standard input. They must be below 2^64.
    struct Flags: "[NUMBER]..." {}
}

/// These witnesses settle every number of 64 bits.
const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

pub(super) fn run(context: &Context) -> Outcome {
    let (_, numbers) = Flags::parse(context)?;
    let print = |text: &[u8]| {
        let Some(number) = parse(text) else {
            context.complain(format_args!("{} is not a valid positive integer below 2^64", curly(text)));
            return Ok(());
        };
        let mut out = context.stdout();
        write!(out, "{number}:")?;
        factors(number).iter().try_for_each(|factor| write!(out, " {factor}"))?;
        writeln!(out)
    };
    numbers.iter().try_for_each(|number| print(number))?;
    if numbers.is_empty() {
        let mut input = context.input(b"-")?;
        while let Some(line) = input.line(b'\n')? {
            line.fields().try_for_each(print)?;
        }
    }
    Ok(0)
}

fn factors(number: u64) -> Vec<u64> {
    let (mut primes, mut left) = (Vec::new(), vec![number]);
    while let Some(number) = left.pop().filter(|&number| number > 1) {
        let small = SMALL_PRIMES.into_iter().find(|&prime| number.is_multiple_of(prime));
        match small.unwrap_or_else(|| if number < 41 * 41 || is_prime(number) { number } else { divisor(number) }) {
            divisor if divisor == number => primes.push(number),
            divisor => left.extend([divisor, number / divisor]),
        }
    }
    primes.sort_unstable();
    primes
}

fn multiply(a: u64, b: u64, modulus: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64
}

/// Miller and Rabin's test.
fn is_prime(number: u64) -> bool {
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    SMALL_PRIMES.into_iter().all(|witness| {
        let step = |power, bit: u32| {
            multiply(multiply(power, power, number), if odd >> bit & 1 == 1 { witness } else { 1 }, number)
        };
        let first = (0..=odd.ilog2()).rev().fold(1, step);
        first == 1
            || std::iter::successors(Some(first), |&power| Some(multiply(power, power, number)))
                .take(twos as usize)
                .any(|power| power == number - 1)
    })
}

/// Pollard's rho, on a composite number.
fn divisor(number: u64) -> u64 {
    let attempt = |offset: u64| {
        let step = |value| multiply(value, value, number).wrapping_add(offset) % number;
        let walk =
            std::iter::successors(Some((step(2), step(step(2)))), |&(slow, fast)| Some((step(slow), step(step(fast)))));
        walk.map(|(slow, fast)| slow.abs_diff(fast).gcd(&number))
            .find(|&common| common > 1)
            .filter(|&common| common < number)
    };
    (1..).find_map(attempt).unwrap_or(number)
}
