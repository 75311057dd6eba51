//! Runs other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

/// What the command prints. Its errors go to ours.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {program}; is it installed?"))?;
    ensure!(output.status.success(), "{program} failed: {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

pub fn numbers(command: &mut Command) -> Result<Vec<f64>> {
    output(command)?.split_whitespace().map(|word| Ok(word.parse()?)).collect()
}

pub fn cargo_build(package: &Path, target_directory: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--manifest-path"]).arg(package.join("Cargo.toml"));
    cargo.arg("--target-dir").arg(target_directory);
    cargo
}

/// The one that this program was built in.
pub fn target_directory() -> Result<PathBuf> {
    let program = std::env::current_exe()?;
    Ok(program.ancestors().nth(2).context("not in a target directory")?.to_owned())
}
