/// Each mutant arrives from its plugin as several short-lived strings, and the system's allocator
/// is slow with those.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    mutjury::main()
}
