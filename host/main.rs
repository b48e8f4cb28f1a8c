fn main() -> std::process::ExitCode {
    mutjury::main()
}
