//! This program again, in a debug build.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::process::{PACKAGE, cargo_build, output, target_directory};

/// Builds it with this build's features, and gives its path.
pub fn make() -> Result<PathBuf> {
    let target = target_directory()?;
    let features = cfg!(feature = "wide").then_some("--features=wide");
    output(cargo_build(Path::new(PACKAGE), &target).arg("--locked").args(features))?;
    Ok(target.join("debug").join(env!("CARGO_BIN_NAME")))
}
