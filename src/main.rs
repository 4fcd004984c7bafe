fn main() -> std::process::ExitCode {
    sprk::cli::main().into()
}
