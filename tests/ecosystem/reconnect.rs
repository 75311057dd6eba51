//! No call reads the reply to an earlier one, on a real connection.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::time::Duration;

use retry_core::{retry, transient};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;

struct Client {
    server: SocketAddr,
    idle: Option<TcpStream>,
}

impl Client {
    #[retry(timeout_ms = 200, when = transient, keep(self), on_timeout = || ())]
    async fn ask(&mut self, question: u8) -> io::Result<u8> {
        let mut stream = match self.idle.take() {
            Some(stream) => stream,
            None => TcpStream::connect(self.server).await?,
        };
        stream.write_u8(question).await?;
        let reply = stream.read_u8().await?;
        self.idle = Some(stream);
        Ok(reply)
    }
}

/// Its reply comes only once the next question has: too late, whatever the machine's speed.
const SLOW: u8 = 0;

/// A client that is already connected to a server that echoes.
async fn client() -> Client {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let server = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(echo(stream));
        }
    });
    Client { server, idle: Some(TcpStream::connect(server).await.unwrap()) }
}

async fn echo(mut stream: TcpStream) -> io::Result<()> {
    loop {
        let question = stream.read_u8().await?;
        if question == SLOW {
            stream.peek(&mut [0]).await?;
        }
        stream.write_u8(question).await?;
    }
}

#[tokio::test]
async fn a_connection_that_stays_in_place_gives_the_old_reply() {
    #[retry(tries = 1, deadline = limit, keep(stream), on_timeout = || ())]
    async fn ask(stream: &mut TcpStream, question: u8, limit: Option<Duration>) -> io::Result<u8> {
        stream.write_u8(question).await?;
        stream.read_u8().await
    }

    let mut stream = client().await.idle.unwrap();
    ask(&mut stream, SLOW, Some(Duration::from_millis(200))).await.unwrap_err();
    assert_eq!(ask(&mut stream, 1, None).await.unwrap(), SLOW);
}

#[tokio::test]
async fn after_the_last_attempt_timed_out_the_next_call_gets_its_own_reply() {
    let mut client = client().await;
    assert_eq!(client.ask(SLOW).await.unwrap_err().kind(), ErrorKind::TimedOut);
    assert_eq!((client.ask(1).await.unwrap(), client.ask(2).await.unwrap()), (1, 2));
}

#[tokio::test]
async fn after_a_drop_from_outside_the_next_call_gets_its_own_reply() {
    let mut client = client().await;
    timeout(Duration::from_millis(50), client.ask(SLOW)).await.unwrap_err();
    assert_eq!((client.ask(1).await.unwrap(), client.ask(2).await.unwrap()), (1, 2));
    assert!(client.idle.is_some(), "a whole reply puts the connection back");
}

#[test]
fn the_manual_shows_the_client_that_is_tested_here() {
    let source = include_str!("reconnect.rs");
    let from_impl = &source[source.find("impl Client").unwrap()..];
    let (client, _) = from_impl.split_once("\n\n").unwrap();
    assert!(include_str!("../../docs/recipes.md").contains(client));
}
