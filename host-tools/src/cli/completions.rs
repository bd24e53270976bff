use anyhow::Result;
use clap::CommandFactory;
use std::io::Write;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tussock completions bash > ~/.local/share/bash-completion/completions/tussock
  tussock completions fish > ~/.config/fish/completions/tussock.fish")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> Result<()> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut super::Command::command(),
        "tussock",
        &mut script,
    );
    Ok(std::io::stdout().write_all(&script)?)
}
