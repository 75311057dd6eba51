//! Calls a gRPC server that is unavailable at first, and then asks for a pause.
//!
//! `cargo run --example grpc --features grpc`

mod echo_service;

use std::sync::atomic::{AtomicU32, Ordering};

use retry_core::{retry, transient};
use tokio::net::TcpListener;
use tonic::transport::Channel;
use tonic::{Request, Status};
use tonic_prost::ProstCodec;

#[retry(
    tries = 4,
    timeout_ms = 5_000,
    when = transient,
    on_retry = |status, retry| println!("{:?}: waiting {:.0?}", status.code(), retry.wait),
)]
async fn echo(channel: &Channel, text: &str) -> Result<String, Status> {
    echo_service::call(channel, Request::new(text.to_owned())).await
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let channel =
        Channel::from_shared(format!("http://{}", listener.local_addr()?))?.connect_lazy();
    tokio::spawn(echo_service::serve(listener, struggle));

    println!("reply: {}", echo(&channel, "hello").await?);
    Ok(())
}

async fn struggle(text: String) -> Result<String, Status> {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    match CALLS.fetch_add(1, Ordering::Relaxed) {
        0 => Err(Status::unavailable("warming up")),
        1 => {
            let mut status = Status::resource_exhausted("slow down");
            status.metadata_mut().insert("grpc-retry-pushback-ms", 750.into());
            Err(status)
        }
        _ => Ok(text),
    }
}
