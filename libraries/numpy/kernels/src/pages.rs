//! Asking for huge pages. Without them, a large result spends most of its time in page faults.

#![allow(unsafe_code, reason = "libc has no safe call for it")]

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(crate) fn prefer_huge<T>(items: &mut Vec<T>) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let (start, bytes) = (items.as_mut_ptr().cast::<u8>(), items.capacity() * size_of::<T>());
        if bytes >= 2 * HUGE_PAGE {
            let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
            let length = (bytes - skipped) / HUGE_PAGE * HUGE_PAGE;
            // SAFETY: the range lies within the vector's allocation, and the advice changes no contents.
            unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
        }
    }
}
