fn main() -> std::process::ExitCode {
    boardwatch::main()
}
