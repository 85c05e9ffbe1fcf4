//! `boardwatch manuals`, which the package's build runs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Command;
use clap_complete::Shell;

use super::Failure;

/// Where Debian's shells look for completions.
const COMPLETIONS: [(Shell, &str); 3] = [
    (Shell::Bash, "bash-completion/completions/boardwatch"),
    (Shell::Fish, "fish/vendor_completions.d/boardwatch.fish"),
    (Shell::Zsh, "zsh/vendor-completions/_boardwatch"),
];

/// Write the man pages and the shell completions, laid out as under /usr/share
#[derive(clap::Args)]
pub struct Args {
    directory: PathBuf,
}

pub fn run(args: Args, command: Command) -> Result<(), Failure> {
    let refusal = || format!("cannot write in {}", args.directory.display());
    Ok(write_all(command, &args.directory).with_context(refusal)?)
}

fn write_all(command: Command, share: &Path) -> std::io::Result<()> {
    let pages = share.join("man/man1");
    fs::create_dir_all(&pages)?;
    clap_mangen::generate_to(command.clone(), pages)?;
    for (shell, file) in COMPLETIONS {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command.clone(), "boardwatch", &mut script);
        let path = share.join(file);
        fs::create_dir_all(path.parent().unwrap_or(share))?;
        fs::write(path, script)?;
    }
    Ok(())
}
