//! One file for each part of the report.

pub mod breakers;
pub mod cost;
pub mod hedges;
