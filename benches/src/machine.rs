//! Says what the figures were measured on.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process;

const LOCK_FILE: &str = include_str!("../Cargo.lock");
const CRATES: [&str; 8] =
    ["tokio", "backon", "backon-macros", "tokio-retry", "tryhard", "retry-if", "tower", "reqwest"];

pub fn describe() -> Result<String> {
    let processor = field("/proc/cpuinfo", "model name").unwrap_or("unknown processor".into());
    let cores = std::thread::available_parallelism()?;
    let (arch, os) = (std::env::consts::ARCH, std::env::consts::OS);
    let rustc = process::output(Command::new("rustc").arg("--version"))?;
    let crates: Result<Vec<_>> = CRATES.into_iter().map(with_version).collect();
    Ok(format!(
        "{processor}, {cores} cores, {arch} {os}; {}; Cargo's default profiles.\n{}.",
        rustc.trim(),
        crates?.join(", ")
    ))
}

/// A value from one of the kernel's `name: value` files.
pub fn field(path: &str, name: &str) -> Option<String> {
    let text = fs::read_to_string(path).ok()?;
    let (_, value) = text.lines().find(|line| line.starts_with(name))?.split_once(':')?;
    Some(value.trim().to_owned())
}

fn with_version(name: &str) -> Result<String> {
    let heading = format!("name = \"{name}\"");
    let line = LOCK_FILE.lines().skip_while(|line| *line != heading).nth(1);
    let version = line.and_then(|line| line.split('"').nth(1));
    Ok(format!("{name} {}", version.with_context(|| format!("{name} is not in Cargo.lock"))?))
}
