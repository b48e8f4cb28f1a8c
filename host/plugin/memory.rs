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

/// Bytes that start a page of memory, as code must if it is to run where it is.
#[repr(C, align(4096))]
pub struct PageAligned<Bytes: ?Sized>(pub Bytes);

/// Whether embedded machine code can run where it is in the executable, which spares copying many
/// megabytes at each start. Other systems forbid that, or have larger pages.
pub const CAN_RUN_IN_PLACE: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));

/// Lets wasmtime run machine code from memory that it did not allocate.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub struct CodeInPlace;

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
impl wasmtime::CustomCodeMemory for CodeInPlace {
    fn required_alignment(&self) -> usize {
        align_of::<PageAligned<u8>>()
    }

    fn publish_executable(&self, code: *const u8, length: usize) -> wasmtime::Result<()> {
        let access = libc::PROT_READ | libc::PROT_EXEC;
        // SAFETY: wasmtime passes whole pages that contain only its code, and never writes to them.
        if unsafe { libc::mprotect(code.cast_mut().cast(), length, access) } != 0 {
            return Err(std::io::Error::last_os_error().into());
        }
        Ok(())
    }

    /// The code either stays in the executable, or is about to be unmapped.
    fn unpublish_executable(&self, _code: *const u8, _length: usize) -> wasmtime::Result<()> {
        Ok(())
    }
}
