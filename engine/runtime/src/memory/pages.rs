//! Where small blocks come from. A page holds blocks of one size, which need no header, and an arena holds pages.
//!
//! An empty page serves any size again, and an empty arena goes back to the system.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::UnsafeCell;
use std::ptr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

pub const CLASSES: usize = 64;
const STEP: usize = 8;
const PAGE: usize = 16 << 10;
const HEADER: usize = 64;
const PAGES_IN_AN_ARENA: usize = 64;
/// A new page is lent this much at a time, so that what a thread does not need is never touched.
const PORTION: usize = 2 << 10;
const ARENA: Layout = match Layout::from_size_align(PAGES_IN_AN_ARENA * PAGE, PAGE) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};

/// A size of block: a multiple of 8 bytes, up to 512.
#[derive(Clone, Copy, Eq, PartialEq)]
pub struct Class(usize);

impl Class {
    #[inline(always)]
    pub fn of(layout: Layout) -> Option<Self> {
        // A block whose size is a multiple of an alignment has that alignment, since a page's header is one too.
        let index = ((layout.size().wrapping_sub(1)) | (layout.align() - 1)) / STEP;
        (index < CLASSES && layout.align() <= HEADER).then_some(Self(index))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..CLASSES).map(Self)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 % CLASSES
    }

    pub fn size(self) -> usize {
        (self.0 + 1) * STEP
    }

    pub fn blocks_in_a_page(self) -> usize {
        (PAGE - HEADER) / self.size()
    }
}

/// The start of a page.
#[repr(C)]
struct Page {
    /// Its neighbours among its class's pages that have a block to lend, or among the empty pages.
    next: *mut Page,
    previous: *mut Page,
    /// The blocks that came back.
    returned: *mut u8,
    returned_count: usize,
    /// How many blocks have ever been lent. The rest are untouched.
    carved: usize,
    /// The first page of its arena.
    arena: *mut Page,
    /// In that page, how many of the arena's pages have a class, and how many have ever had one.
    pages_in_use: usize,
    pages_carved: usize,
}

const _: () = assert!(size_of::<Page>() <= HEADER);

/// A doubly linked list of pages. Every pointer in it is to a live page, which only the lock's holder touches.
struct Pages(*mut Page);

impl Pages {
    unsafe fn push(&mut self, page: *mut Page) {
        // SAFETY: the page is live and in no list.
        unsafe {
            ((*page).next, (*page).previous) = (self.0, ptr::null_mut());
            if !self.0.is_null() {
                (*self.0).previous = page;
            }
        }
        self.0 = page;
    }

    unsafe fn remove(&mut self, page: *mut Page) {
        // SAFETY: the page is in this list.
        unsafe {
            let (next, previous) = ((*page).next, (*page).previous);
            *(if previous.is_null() { &raw mut self.0 } else { &raw mut (*previous).next }) = next;
            if !next.is_null() {
                (*next).previous = previous;
            }
        }
    }
}

/// A spin lock, since on some systems a mutex allocates.
#[repr(align(64))]
struct Locked<T>(AtomicBool, UnsafeCell<T>);

// SAFETY: only the holder of the flag reaches the value.
unsafe impl<T> Sync for Locked<T> {}

impl<T> Locked<T> {
    const fn new(value: T) -> Self {
        Self(AtomicBool::new(false), UnsafeCell::new(value))
    }

    fn with<R>(&self, action: impl FnOnce(&mut T) -> R) -> R {
        while self.0.swap(true, Acquire) {
            std::thread::yield_now();
        }
        // SAFETY: this thread has the flag.
        let result = action(unsafe { &mut *self.1.get() });
        self.0.store(false, Release);
        result
    }
}

/// Overflows the stack now, if it is nearly full. With a lock held, that would block the thread that reports crashes.
#[inline(never)]
fn probe_stack() {
    let mut room = [0u8; 512];
    std::hint::black_box(&mut room);
}

struct Arenas {
    empty_pages: Pages,
    /// The arena that new pages are cut from. It is kept when it is empty.
    newest: *mut Page,
}

static LENDING: [Locked<Pages>; CLASSES] = [const { Locked::new(Pages(ptr::null_mut())) }; CLASSES];
static ARENAS: Locked<Arenas> = Locked::new(Arenas { empty_pages: Pages(ptr::null_mut()), newest: ptr::null_mut() });

impl Arenas {
    /// Gives null if it needs an arena.
    fn take_page(&mut self) -> *mut Page {
        let (mut page, arena) = (self.empty_pages.0, self.newest);
        // SAFETY: the pages are live, and the one that is cut lies inside its arena.
        unsafe {
            if !page.is_null() {
                self.empty_pages.remove(page);
            } else if !arena.is_null() && (*arena).pages_carved < PAGES_IN_AN_ARENA {
                page = arena.byte_add((*arena).pages_carved * PAGE);
                (*arena).pages_carved += 1;
                (*page).arena = arena;
            } else {
                return page;
            }
            (*(*page).arena).pages_in_use += 1;
            ((*page).returned, (*page).returned_count, (*page).carved) = (ptr::null_mut(), 0, 0);
        }
        page
    }

    /// Gives the page's arena, if that must now be freed.
    unsafe fn give_page(&mut self, page: *mut Page) -> Option<*mut Page> {
        // SAFETY: the page is in no list. When none of an arena's pages is in use, all that were cut are in the list.
        unsafe {
            self.empty_pages.push(page);
            let arena = (*page).arena;
            (*arena).pages_in_use -= 1;
            if (*arena).pages_in_use > 0 || arena == self.newest {
                return None;
            }
            (0..(*arena).pages_carved).for_each(|index| self.empty_pages.remove(arena.byte_add(index * PAGE)));
            Some(arena)
        }
    }
}

/// Gives null if the system has no memory.
fn new_page() -> *mut Page {
    let page = ARENAS.with(Arenas::take_page);
    if !page.is_null() {
        return page;
    }
    // SAFETY: the layout has a size, and the arena is this thread's alone until it is the newest.
    unsafe {
        let arena = System.alloc(ARENA).cast::<Page>();
        if arena.is_null() {
            return arena;
        }
        ((*arena).pages_in_use, (*arena).pages_carved) = (0, 0);
        let (page, is_needed) = ARENAS.with(|arenas| match arenas.take_page() {
            page if page.is_null() => {
                arenas.newest = arena;
                (arenas.take_page(), true)
            }
            page => (page, false),
        });
        if !is_needed {
            System.dealloc(arena.cast(), ARENA);
        }
        page
    }
}

/// A list of blocks, each starting with the address of the next, and their number.
pub fn lend(class: Class) -> (*mut u8, usize) {
    probe_stack();
    let (lending, size, total) = (&LENDING[class.index()], class.size(), class.blocks_in_a_page());
    // SAFETY: the page is in the list, so it has a block that came back or one that was never lent.
    let lend_first = |pages: &mut Pages| unsafe {
        let page = pages.0;
        let mut blocks = ((*page).returned, (*page).returned_count);
        ((*page).returned, (*page).returned_count) = (ptr::null_mut(), 0);
        if blocks.1 == 0 {
            blocks.1 = (PORTION / size).min(total - (*page).carved);
            for index in ((*page).carved..(*page).carved + blocks.1).rev() {
                let block = page.cast::<u8>().add(HEADER + index * size);
                block.cast::<*mut u8>().write(std::mem::replace(&mut blocks.0, block));
            }
            (*page).carved += blocks.1;
        }
        if (*page).carved == total {
            pages.remove(page);
        }
        blocks
    };
    lending.with(|pages| (!pages.0.is_null()).then(|| lend_first(pages))).unwrap_or_else(|| match new_page() {
        page if page.is_null() => (ptr::null_mut(), 0),
        page => lending.with(|pages| {
            // SAFETY: the page is new.
            unsafe { pages.push(page) };
            lend_first(pages)
        }),
    })
}

/// Takes the first blocks of a list, and gives the rest.
///
/// # Safety
/// The list has this many blocks, which [`lend`] gave for this class.
pub unsafe fn take_back(class: Class, mut first: *mut u8, count: usize) -> *mut u8 {
    probe_stack();
    let (total, mut emptied) = (class.blocks_in_a_page(), Pages(ptr::null_mut()));
    // SAFETY: a block lies in its page, which is aligned to its size. The page is in the list unless all of it is lent.
    unsafe {
        LENDING[class.index()].with(|pages| {
            for _ in 0..count {
                let (block, page) = (first, first.map_addr(|address| address & !(PAGE - 1)).cast::<Page>());
                if (*page).returned_count == 0 && (*page).carved == total {
                    pages.push(page);
                }
                first = block.cast::<*mut u8>().replace((*page).returned);
                (*page).returned = block;
                (*page).returned_count += 1;
                if (*page).returned_count == (*page).carved {
                    pages.remove(page);
                    emptied.push(page);
                }
            }
        });
        while !emptied.0.is_null() {
            let page = emptied.0;
            emptied.remove(page);
            if let Some(arena) = ARENAS.with(|arenas| arenas.give_page(page)) {
                System.dealloc(arena.cast(), ARENA);
            }
        }
    }
    first
}
