//! The `throttle` key.

mod hazards;
mod model;
mod outcomes;
mod probe;
mod threads;
mod turns;
