//! The instruments.

pub mod callgrind;
pub mod harness;
pub mod heap;
pub mod wall;
