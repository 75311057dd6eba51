//! Prints the policy in a TOML, JSON or YAML file, and the waits that it gives.
//!
//! `cargo run --features serde --example config -- retry.toml`

use std::path::Path;

use anyhow::{Context, bail};
use retry_core::Policy;

fn load(path: &Path) -> anyhow::Result<Policy> {
    let text = std::fs::read_to_string(path)?;
    // Windows editors may add a byte order mark, which serde_json refuses.
    let text = text.trim_start_matches('\u{feff}');
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    Ok(match extension.to_str() {
        Some("toml") => toml::from_str(text)?,
        Some("json") => serde_json::from_str(text)?,
        Some("yaml" | "yml") => yaml_serde::from_str(text)?,
        _ => bail!("the name must end in .toml, .json or .yaml"),
    })
}

fn main() -> anyhow::Result<()> {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/config/v1/durations.toml");
    let path = std::env::args().nth(1).unwrap_or_else(|| sample.into());
    let policy = load(path.as_ref()).with_context(|| format!("cannot load {path}"))?;

    print!("{}", toml::to_string(&policy)?);
    println!("# waits, for example: {:.0?}", Vec::from_iter(policy.waits_seeded(1).take(10)));
    Ok(())
}
