//! `stream::resume`, on the paused clock.

mod cost;
mod events;
mod feed;
mod idle;
mod resuming;
#[path = "../support/mod.rs"]
mod support;
mod tries;
