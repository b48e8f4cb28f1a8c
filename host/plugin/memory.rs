//! What loading the plugins has to do with the process's own memory.

/// As by `ulimit -v`.
pub fn is_address_space_capped() -> bool {
    #[cfg(unix)]
    {
        let mut limit =
            libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: it only writes to `limit`.
        unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
        limit.rlim_cur != libc::RLIM_INFINITY
    }
    #[cfg(not(unix))]
    false
}

/// Lets go of bytes that are embedded in the executable, once wasmtime has its own copy of them.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn release(embedded: &'static [u8]) {
    /// A multiple of the usual sizes of a page.
    #[cfg(target_os = "linux")]
    const PAGE: usize = 64 << 10;
    #[cfg(target_os = "linux")]
    if let Some(pages) = embedded.get(embedded.as_ptr().align_offset(PAGE)..) {
        // SAFETY: these pages are never written to, and are read from the executable again if they are needed.
        unsafe {
            libc::madvise(
                pages.as_ptr().cast_mut().cast(),
                pages.len() / PAGE * PAGE,
                libc::MADV_DONTNEED,
            )
        };
    }
}
