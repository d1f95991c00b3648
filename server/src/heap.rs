//! Settings for glibc's allocator, to be made while there is only one thread.

#![allow(unsafe_code, reason = "libc has no safe call for it")]

/// Suits it to an interpreter, which grows its heap a little at a time.
pub fn tune() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, value) in [
        // Else a thread's heap grows by a system call for each page.
        (libc::M_TOP_PAD, 16 << 20),
        // The line above stops these two from rising by themselves.
        (libc::M_MMAP_THRESHOLD, 16 << 20),
        (libc::M_TRIM_THRESHOLD, 32 << 20),
    ] {
        // SAFETY: it only sets a number.
        unsafe { libc::mallopt(setting, value) };
    }
}

/// There are eight heaps for each core, and each keeps what its largest scan took. Over a long list they add up.
pub fn share() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8));
        // SAFETY: it only sets a number.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, cores as i32) };
    }
}
