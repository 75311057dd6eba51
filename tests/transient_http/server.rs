//! Servers that misbehave on cue.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpSocket, TcpStream};

#[derive(Clone)]
pub enum Reply {
    /// Sends these bytes and closes.
    Send(String),
    /// Sends these bytes and keeps the connection open.
    Stall(String),
    Reset,
}

pub fn response(status: u16, headers: &[&str], body: &str) -> Reply {
    let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
    let length = body.len();
    Reply::Send(format!(
        "HTTP/1.1 {status} \r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n{body}"
    ))
}

pub fn seven() -> Reply {
    response(200, &[], "7")
}

/// Holds a port without listening on it.
pub fn refusing_port() -> (TcpSocket, SocketAddr) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    (socket, address)
}

/// Hands each connection to a task of its own.
pub async fn listen<F>(mut serve: impl FnMut(TcpStream) -> F + Send + 'static) -> SocketAddr
where
    F: Future<Output = ()> + Send + 'static,
{
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(serve(stream));
        }
    });
    address
}

pub struct Server {
    pub url: String,
    heads: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Gives one reply a connection, and repeats the last.
    pub async fn replying<const N: usize>(replies: [Reply; N]) -> Self {
        let heads = Arc::<Mutex<Vec<String>>>::default();
        let log = heads.clone();
        let last = replies[N - 1].clone();
        let mut replies = replies.into_iter();
        let address = listen(move |stream| {
            answer(stream, replies.next().unwrap_or_else(|| last.clone()), log.clone())
        });
        Self { url: format!("http://{}/", address.await), heads }
    }

    /// The head of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.heads.lock().unwrap().clone()
    }
}

pub fn header<'a>(head: &'a str, name: &str) -> Option<&'a str> {
    head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

async fn answer(stream: TcpStream, reply: Reply, log: Arc<Mutex<Vec<String>>>) {
    let mut stream = BufReader::new(stream);
    // A client that timed out may be gone at any point.
    let Some(head) = read_request(&mut stream).await else { return };
    log.lock().unwrap().push(head);
    match reply {
        Reply::Send(bytes) => drop(stream.write_all(bytes.as_bytes()).await),
        Reply::Stall(bytes) => {
            drop(stream.write_all(bytes.as_bytes()).await);
            std::future::pending().await
        }
        Reply::Reset => stream.get_ref().set_zero_linger().unwrap(),
    }
}

async fn read_request(stream: &mut BufReader<TcpStream>) -> Option<String> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        stream.read_line(&mut head).await.ok().filter(|&length| length > 0)?;
    }
    let length = header(&head, "content-length").map_or(0, |length| length.parse().unwrap());
    stream.read_exact(&mut vec![0; length]).await.ok()?;
    Some(head)
}
