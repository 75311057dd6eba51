//! What can be told from how code is written.

pub mod exprs;
pub mod tokens;
pub mod types;
