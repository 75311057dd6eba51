//! Runs other programs.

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
