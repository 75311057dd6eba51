//! Calls a TCP server that hangs up on its first two connections.

use std::io;
use std::net::SocketAddr;

use retry_core::retry;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

#[retry(tries = 4, backoff = "exp", base_ms = 3)]
async fn fetch(server: SocketAddr) -> io::Result<String> {
    println!("attempt: calling {server}");
    let mut reply = [0; 5];
    TcpStream::connect(server).await?.read_exact(&mut reply).await?;
    Ok(String::from_utf8_lossy(&reply).into_owned())
}

async fn serve(listener: TcpListener) -> io::Result<()> {
    for reply in ["", "he", "hello"] {
        listener.accept().await?.0.write_all(reply.as_bytes()).await?;
    }
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    // Prints the event that each failure logs.
    tracing_subscriber::fmt().without_time().with_ansi(false).init();

    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let server = listener.local_addr()?;
    tokio::spawn(serve(listener));

    println!("result: {}", fetch(server).await?);
    Ok(())
}
