//! The system calls about the process's own memory that loading plugins needs.

/// Whether the process has a limit on its address space, as `ulimit -v` sets.
#[cfg(unix)]
pub fn is_address_space_capped() -> bool {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: `getrlimit` only writes to `limit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    limit.rlim_cur != libc::RLIM_INFINITY
}

#[cfg(not(unix))]
pub fn is_address_space_capped() -> bool {
    false
}

/// Frees the memory of bytes that are embedded in the executable, once wasmtime has copied them.
#[cfg(target_os = "linux")]
pub fn release(embedded: &'static [u8]) {
    /// A multiple of all the usual page sizes.
    const PAGE_BYTES: usize = 64 << 10;
    let Some(pages) = embedded.get(embedded.as_ptr().align_offset(PAGE_BYTES)..) else { return };
    let length = pages.len() / PAGE_BYTES * PAGE_BYTES;
    // SAFETY: these pages are never written to, and the system reads them from the executable again
    // if they are needed.
    unsafe { libc::madvise(pages.as_ptr().cast_mut().cast(), length, libc::MADV_DONTNEED) };
}

#[cfg(not(target_os = "linux"))]
pub fn release(_embedded: &'static [u8]) {}
