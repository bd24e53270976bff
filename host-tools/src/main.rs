//! The `tussock` command.

fn main() -> std::process::ExitCode {
    tussock_tools::cli::main()
}
