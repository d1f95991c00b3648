//! Asking the host before a large allocation, and now and then during long work.

use std::sync::OnceLock;

use crate::{Error, Result, pages};

/// Smaller allocations are not worth a question.
const LARGE: usize = 1 << 20;
/// About a millisecond of simple steps.
const STEPS_PER_CHECK: usize = 1 << 19;

static GUARD: OnceLock<Guard> = OnceLock::new();

/// Both functions are called on the thread that does the work.
#[derive(Clone, Copy)]
pub struct Guard {
    pub has_room: fn(bytes: usize) -> bool,
    pub is_cancelled: fn() -> bool,
}

/// The first guard stays for the life of the process.
pub fn install(guard: Guard) {
    GUARD.get_or_init(|| guard);
}

/// Refuses `count` items of `size` bytes if they would not fit.
pub fn admit(count: usize, size: usize) -> Result<()> {
    let fits = |bytes: usize| {
        bytes < LARGE || (isize::try_from(bytes).is_ok() && GUARD.get().is_none_or(|guard| (guard.has_room)(bytes)))
    };
    if count.checked_mul(size).is_some_and(fits) { Ok(()) } else { Err(no_room(count, size)) }
}

fn no_room(count: usize, size: usize) -> Error {
    let bytes = count as f64 * size as f64;
    let power = (bytes.log2() / 10.0).clamp(0.0, 6.0) as usize;
    let (amount, unit) =
        (bytes / 1024_f64.powi(power as i32), ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power]);
    Error::Memory(format!(
        "Unable to allocate {amount:.2} {unit} for an array of {count} elements within the memory limit"
    ))
}

/// An empty vector with room for `count` items.
pub fn reserve<T>(count: usize) -> Result<Vec<T>> {
    admit(count, size_of::<T>())?;
    let mut items = Vec::new();
    items.try_reserve_exact(count).map_err(|_| no_room(count, size_of::<T>()))?;
    pages::prefer_huge(&mut items);
    Ok(items)
}

/// Appends `more`. If that needs room, it takes enough for `parts` more of its size.
pub fn append<T>(items: &mut Vec<T>, more: impl ExactSizeIterator<Item = T>, parts: usize) -> Result<()> {
    make_room(items, more.len(), parts)?;
    items.extend(more);
    Ok(())
}

/// Makes room for `count` more, as [`append`] does.
pub fn make_room<T>(items: &mut Vec<T>, count: usize, parts: usize) -> Result<()> {
    if items.capacity() - items.len() < count {
        let guess = count.saturating_mul(parts).saturating_add(count).max(items.len() / 4);
        // One odd part must not make the whole seem too large.
        let wanted = if admit(guess, 2 * size_of::<T>()).is_ok() { guess } else { count };
        admit(wanted, size_of::<T>())?;
        items.try_reserve_exact(wanted).map_err(|_| no_room(wanted, size_of::<T>()))?;
        pages::prefer_huge(items);
    }
    Ok(())
}

pub fn filled<T: Clone>(value: T, count: usize) -> Result<Vec<T>> {
    admit(count, size_of::<T>())?;
    let mut items = vec![value; count];
    pages::prefer_huge(&mut items);
    Ok(items)
}

pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut all = reserve(items.len())?;
    all.extend(items);
    Ok(all)
}

/// Counts work, and looks for a cancellation when enough has been done.
#[derive(Default)]
pub struct Pace(usize);

impl Pace {
    #[inline]
    pub fn step(&mut self, work: usize) -> Result<()> {
        self.0 = self.0.saturating_add(work).saturating_add(1);
        if self.0 < STEPS_PER_CHECK {
            return Ok(());
        }
        self.0 = 0;
        check_cancelled()
    }
}

pub fn check_cancelled() -> Result<()> {
    if GUARD.get().is_some_and(|guard| (guard.is_cancelled)()) { Err(Error::Interrupted) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::cancel;

    #[test]
    fn a_size_that_overflows_is_refused() {
        assert!(matches!(admit(usize::MAX, 8), Err(Error::Memory(_))));
    }

    #[test]
    fn long_work_notices_a_cancellation() {
        cancel();
        let mut pace = Pace::default();
        assert!(pace.step(1).is_ok());
        assert!(matches!(pace.step(STEPS_PER_CHECK), Err(Error::Interrupted)));
    }
}
