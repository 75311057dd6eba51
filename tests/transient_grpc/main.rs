//! tonic against servers on loopback.

mod calls;
mod details;
#[path = "../../examples/echo_service/mod.rs"]
mod echo_service;
#[path = "../support/tls.rs"]
mod tls;
mod transport;

use tonic_prost::ProstCodec;
