//! Fetches 300 pages at once from a server that allows 100 a second: with retries alone, and then
//! with a throttle.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use retry_core::{Rejected, Throttle, Verdict, retry};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::task::JoinSet;
use tokio::time::Instant;

const PAGES: u16 = 300;
const PER_SECOND: f64 = 100.0;
const BURST: f64 = 20.0;

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("too many requests")]
    TooManyRequests,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    NotSent(#[from] Rejected),
}

/// `BUSY` is what the throttle learns from. Over HTTP, `when = transient` gives it for a 429.
fn verdict(error: &Error) -> Verdict {
    match error {
        Error::TooManyRequests => Verdict::BUSY,
        Error::Io(_) => Verdict::Retry,
        Error::NotSent(_) => Verdict::Stop,
    }
}

static THROTTLE: Throttle = Throttle::new();

#[retry(tries = 4, base_ms = 100, when = verdict)]
async fn fetch(server: SocketAddr, page: u16) -> Result<String, Error> {
    get(server, page).await
}

#[retry(tries = 4, base_ms = 100, when = verdict, throttle = &THROTTLE)]
async fn fetch_in_turn(server: SocketAddr, page: u16) -> Result<String, Error> {
    get(server, page).await
}

async fn get(server: SocketAddr, page: u16) -> Result<String, Error> {
    let (mut stream, mut reply) = (TcpStream::connect(server).await?, String::new());
    stream.write_u16(page).await?;
    stream.read_to_string(&mut reply).await?;
    if reply == "429" { Err(Error::TooManyRequests) } else { Ok(reply) }
}

/// Limits the rate with a token bucket.
async fn serve(listener: TcpListener, requests: Arc<AtomicU32>) -> io::Result<()> {
    let (mut tokens, mut filled) = (BURST, Instant::now());
    loop {
        let (mut stream, _) = listener.accept().await?;
        let page = stream.read_u16().await?;
        requests.fetch_add(1, Relaxed);
        let idle = std::mem::replace(&mut filled, Instant::now()).elapsed();
        tokens = BURST.min(tokens + idle.as_secs_f64() * PER_SECOND);
        let reply = if tokens >= 1.0 {
            tokens -= 1.0;
            format!("page {page}")
        } else {
            "429".to_owned()
        };
        stream.write_all(reply.as_bytes()).await?;
    }
}

async fn fetch_all<F>(title: &str, fetch: fn(SocketAddr, u16) -> F) -> io::Result<()>
where
    F: Future<Output = Result<String, Error>> + Send + 'static,
{
    // The usual backlog of 128 would make some of the connections wait a second.
    let socket = TcpSocket::new_v4()?;
    socket.bind(([127, 0, 0, 1], 0).into())?;
    let (server, requests) = (socket.local_addr()?, Arc::new(AtomicU32::new(0)));
    tokio::spawn(serve(socket.listen(PAGES.into())?, requests.clone()));

    let started = Instant::now();
    let calls: JoinSet<_> = (0..PAGES).map(|page| fetch(server, page)).collect();
    let fetched = calls.join_all().await.iter().flatten().count();
    let (requests, time) = (requests.load(Relaxed), started.elapsed());
    println!("{title}: {fetched} of {PAGES} pages, with {requests} requests in {time:.1?}");
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    fetch_all("retries alone", fetch).await?;
    fetch_all("with a throttle", fetch_in_turn).await
}
