//! The same tests against tonic 0.13.

extern crate tonic_0_13 as tonic;

mod calls;
mod details;
#[path = "../../examples/echo_service/mod.rs"]
mod echo_service;
#[path = "../support/tls.rs"]
mod tls;
mod transport;

use tonic::codec::ProstCodec;
