//! Says what the figures were measured on. `Cargo.lock` has the versions of the peers.

use std::process::Command;

use anyhow::Result;

use crate::process;

pub fn describe() -> Result<String> {
    let processors = std::fs::read_to_string("/proc/cpuinfo")?;
    let model =
        processors.lines().find_map(|line| line.strip_prefix("model name")?.split(':').nth(1));
    let cores = std::thread::available_parallelism()?;
    let rustc = process::output(Command::new("rustc").arg("--version"))?;
    Ok(format!("{}, {cores} cores; {}.", model.unwrap_or("Unknown processor").trim(), rustc.trim()))
}
