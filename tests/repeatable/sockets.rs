//! With real I/O, on loopback.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::thread;

use retry_core::retry;
use retry_core::testing::assert_repeatable;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::fails;

/// On the test's own thread, so that no reply is there before the client has suspended.
async fn echo_server() -> SocketAddr {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let (mut reader, mut writer) = stream.into_split();
            tokio::spawn(async move { tokio::io::copy(&mut reader, &mut writer).await });
        }
    });
    address
}

async fn exchange(stream: &mut TcpStream, request: u8) -> io::Result<u8> {
    stream.write_u8(request).await?;
    stream.read_u8().await
}

struct Client {
    server: SocketAddr,
    stream: Option<TcpStream>,
}

impl Client {
    async fn take_or_connect(&mut self) -> io::Result<TcpStream> {
        match self.stream.take() {
            Some(stream) => Ok(stream),
            None => TcpStream::connect(self.server).await,
        }
    }

    async fn exchange_in_place(&mut self, request: u8) -> io::Result<u8> {
        let stream = self.take_or_connect().await?;
        exchange(self.stream.insert(stream), request).await
    }

    #[retry(keep(self), timeout_ms = 60_000, on_timeout = || ())]
    async fn leaves_it(&mut self, request: u8) -> io::Result<u8> {
        self.exchange_in_place(request).await
    }

    #[retry(keep(self), timeout_ms = 60_000, on_timeout = || self.stream = None)]
    async fn discards_it(&mut self, request: u8) -> io::Result<u8> {
        self.exchange_in_place(request).await
    }

    #[retry(keep(self))]
    async fn takes_it_out(&mut self, request: u8) -> io::Result<u8> {
        let mut stream = self.take_or_connect().await?;
        let reply = exchange(&mut stream, request).await?;
        self.stream = Some(stream);
        Ok(reply)
    }
}

#[tokio::test]
async fn a_connection_left_mid_reply() {
    async fn replies(ask: impl AsyncFn(&mut Client, u8) -> io::Result<u8>) -> [u8; 2] {
        let mut client = Client { server: echo_server().await, stream: None };
        [ask(&mut client, 1).await.unwrap(), ask(&mut client, 2).await.unwrap()]
    }
    let parts =
        ["Client::leaves_it` is dropped at", " disturbed: [1, 1]", "take the connection out"];
    fails(assert_repeatable(|| replies(Client::leaves_it)), &parts).await;
    assert_repeatable(|| replies(Client::discards_it)).await;
    assert_repeatable(|| replies(Client::takes_it_out)).await;
}

#[test]
fn a_blocking_function_needs_no_runtime() {
    #[retry(blocking)]
    fn send(connection: &std::net::TcpStream) -> io::Result<()> {
        let mut stream = connection;
        stream.write_all(&[5])?;
        stream.read_exact(&mut [0])
    }
    let total = async |apply: fn(&AtomicU8, u8) -> u8| {
        let (listener, total) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicU8::new(0)));
        let client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let (mut server, stored) = (listener.accept().unwrap().0, Arc::clone(&total));
        thread::spawn(move || {
            let mut request = [0];
            while server.read_exact(&mut request).is_ok() {
                server.write_all(&[apply(&stored, request[0])]).unwrap();
            }
        });
        send(&client).unwrap();
        total.load(SeqCst)
    };
    assert_repeatable(|| total(|total, amount| total.swap(amount, SeqCst))).run_blocking();
    let adds = assert_repeatable(|| total(|total, amount| total.fetch_add(amount, SeqCst)));
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| adds.run_blocking()));
    assert!(panic.unwrap_err().downcast::<String>().unwrap().contains("  disturbed: 10"));
}
