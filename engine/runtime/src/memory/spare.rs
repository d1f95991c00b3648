//! Each thread's small blocks that were freed, kept for its next allocations.
//!
//! Python frees and allocates the same few sizes all the time, and the C library keeps only seven of each. A spare
//! block still counts as used, so taking or keeping one needs no counting.

use std::alloc::Layout;
use std::cell::Cell;
use std::ptr;

/// Class `n` has blocks of `16 * n + 8` bytes, which with their header fill the C library's chunks.
const CLASSES: usize = 32;
const ALIGNMENT: usize = 16;
const MAX_OF_A_CLASS: usize = 128;

struct List {
    /// Each block starts with the address of the next.
    first: Cell<*mut u8>,
    room: Cell<usize>,
}

thread_local! {
    static LISTS: [List; CLASSES] =
        const { [const { List { first: Cell::new(ptr::null_mut()), room: Cell::new(0) } }; CLASSES] };
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub struct Class(usize);

impl Class {
    #[inline]
    pub fn of(layout: Layout) -> Option<Self> {
        let class = ((layout.size() + 7) / 16).max(1);
        (class < CLASSES && layout.align() <= ALIGNMENT).then_some(Self(class))
    }

    /// What its blocks are allocated with.
    #[inline]
    pub fn layout(self) -> Layout {
        // SAFETY: the alignment is a power of two, and the size is small.
        unsafe { Layout::from_size_align_unchecked(16 * self.0 + 8, ALIGNMENT) }
    }

    #[inline]
    pub fn take(self) -> Option<*mut u8> {
        LISTS.with(|lists| {
            let list = &lists[self.0];
            let block = Some(list.first.get()).filter(|block| !block.is_null())?;
            // SAFETY: `keep` wrote an address there, and nobody has had the block since.
            list.first.set(unsafe { block.cast::<*mut u8>().read() });
            list.room.set(list.room.get() + 1);
            Some(block)
        })
    }

    /// Says whether there was room.
    ///
    /// # Safety
    /// The block has this class's layout, and its owner has given it up.
    #[inline]
    pub unsafe fn keep(self, block: *mut u8) -> bool {
        LISTS.with(|lists| {
            let list = &lists[self.0];
            let Some(room) = list.room.get().checked_sub(1) else { return false };
            // SAFETY: it is ours now, and is large and aligned enough for an address.
            unsafe { block.cast::<*mut u8>().write(list.first.replace(block)) };
            list.room.set(room);
            true
        })
    }
}

/// A thread keeps nothing before this, which it may call once it is sure to call [`close`].
pub fn open() {
    LISTS.with(|lists| lists.iter().for_each(|list| list.room.set(MAX_OF_A_CLASS)));
}

pub fn close(mut release: impl FnMut(*mut u8, Layout)) {
    for class in (0..CLASSES).map(Class) {
        while let Some(block) = class.take() {
            release(block, class.layout());
        }
        LISTS.with(|lists| lists[class.0].room.set(0));
    }
}
