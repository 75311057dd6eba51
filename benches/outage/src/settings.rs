//! What the contenders have in common.

use std::time::Duration;

pub const TRIES: u32 = 4;
/// For each attempt in an outage.
pub const TIMEOUT: Duration = Duration::from_secs(1);
/// The extra load that a hedge may add.
pub const SHARE: f64 = 0.02;

/// What a `Job` carries. Here each case holds its own state.
pub struct Settings;

impl Settings {
    pub fn new() -> Self {
        Self
    }
}
