//! The recipes that need another crate, or a server.

mod attributes;
mod middleware;
mod mocks;
mod reconnect;
#[path = "../support/tls.rs"]
#[expect(dead_code, reason = "reqwest needs the provider even for plain HTTP")]
mod tls;
mod tower_service;
