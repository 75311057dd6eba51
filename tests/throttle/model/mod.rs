//! Rate-limited servers on tokio's clock, and the load that calls them. The benchmark uses it too.

pub mod api;
pub mod cases;
pub mod load;
pub mod server;
