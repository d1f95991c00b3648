//! Each thread's spare small blocks, so that most allocations take no lock.
//!
//! A spare block counts as used, so taking or keeping one needs no counting.

use std::cell::Cell;
use std::ptr;

use super::pages::{self, CLASSES, Class};

struct List {
    /// Each block starts with the address of the next.
    first: Cell<*mut u8>,
    /// How many more it may hold. It is zero while the thread may keep none.
    room: Cell<isize>,
}

thread_local! {
    static LISTS: [List; CLASSES] =
        const { [const { List { first: Cell::new(ptr::null_mut()), room: Cell::new(0) } }; CLASSES] };
    static IS_OPEN: Cell<bool> = const { Cell::new(false) };
}

/// The most that a thread keeps.
fn quota(class: Class) -> isize {
    2 * class.blocks_in_a_page().cast_signed()
}

#[inline(always)]
pub fn take(class: Class) -> Option<*mut u8> {
    LISTS.with(|lists| {
        let list = &lists[class.index()];
        let block = Some(list.first.get()).filter(|block| !block.is_null())?;
        // SAFETY: a spare block starts with an address, and nobody else has it.
        list.first.set(unsafe { block.cast::<*mut u8>().read() });
        list.room.set(list.room.get() + 1);
        Some(block)
    })
}

/// Says whether the thread now has too many, and must call [`trim`].
///
/// # Safety
/// The block is of this class, and its owner has given it up.
#[inline(always)]
pub unsafe fn keep(class: Class, block: *mut u8) -> bool {
    LISTS.with(|lists| {
        let list = &lists[class.index()];
        // SAFETY: a block has room for an address, and is aligned for one.
        unsafe { block.cast::<*mut u8>().write(list.first.replace(block)) };
        list.room.set(list.room.get() - 1);
        list.room.get() < 0
    })
}

/// Fills the list, which must be empty. Gives the bytes that it took, which are none if the system has none.
pub fn refill(class: Class) -> usize {
    let (first, count) = pages::lend(class);
    LISTS.with(|lists| {
        let list = &lists[class.index()];
        list.first.set(first);
        list.room.set(list.room.get() - count.cast_signed());
    });
    count * class.size()
}

/// Gives back what the thread should not keep, and says how many bytes that was.
pub fn trim(class: Class) -> usize {
    LISTS.with(|lists| {
        let list = &lists[class.index()];
        if list.room.get() >= 0 {
            return 0;
        }
        let wanted = if IS_OPEN.get() { quota(class) / 2 } else { 0 };
        let count = (wanted - list.room.replace(wanted)).cast_unsigned();
        // SAFETY: the list holds its quota less its room, which is at least this many.
        list.first.set(unsafe { pages::take_back(class, list.first.get(), count) });
        count * class.size()
    })
}

/// Lets this thread keep blocks. It must call [`close`] before it ends.
pub fn open() {
    if !IS_OPEN.replace(true) {
        LISTS.with(|lists| Class::all().zip(lists).for_each(|(class, list)| list.room.update(|it| it + quota(class))));
    }
}

/// Gives every block back, and says how many bytes that was.
pub fn close() -> usize {
    if IS_OPEN.replace(false) {
        LISTS.with(|lists| Class::all().zip(lists).for_each(|(class, list)| list.room.update(|it| it - quota(class))));
    }
    Class::all().map(trim).sum()
}
