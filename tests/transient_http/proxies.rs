//! HTTP and SOCKS proxies that cannot or will not connect.

use reqwest::Proxy;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::client::{client_builder, failure};
use crate::server::{Reply, Server, listen, refusing_port, response};

async fn attempts_through(proxy: &str) -> usize {
    let (_port, target) = refusing_port();
    let client = client_builder().proxy(Proxy::all(proxy).unwrap()).build().unwrap();
    let (error, attempts) = failure(&client, &format!("https://{target}")).await;
    assert!(error.is_connect(), "{error:?}");
    attempts
}

async fn tunnels_asked_for(reply: Reply) -> usize {
    let proxy = Server::replying([reply]).await;
    assert_eq!(attempts_through(&proxy.url).await, proxy.requests().len());
    proxy.requests().len()
}

/// Answers each message of a SOCKS5 client with the next reply, and then hangs up.
async fn attempts_through_socks(replies: &'static [&[u8]]) -> usize {
    let address = listen(move |mut stream| async move {
        for reply in replies {
            assert_ne!(stream.read(&mut [0; 512]).await.unwrap(), 0);
            stream.write_all(reply).await.unwrap();
        }
    });
    attempts_through(&format!("socks5://user:secret@{}", address.await)).await
}

const ASK_FOR_A_LOGIN: &[u8] = &[5, 2];
const LOGGED_IN: &[u8] = &[1, 0];

#[tokio::test]
async fn a_tunnel_that_fails_is_retried() {
    let hang_up = Reply::Send(String::new());
    for reply in [response(502, &[], ""), response(503, &[], ""), hang_up, Reply::Reset] {
        assert_eq!(tunnels_asked_for(reply).await, 3);
    }
}

#[tokio::test]
async fn a_proxy_that_is_down_is_retried() {
    let (_port, address) = refusing_port();
    for scheme in ["http", "socks4", "socks5", "socks5h"] {
        assert_eq!(attempts_through(&format!("{scheme}://{address}")).await, 3, "{scheme}");
    }
    assert_eq!(attempts_through_socks(&[]).await, 3);
}

#[tokio::test]
async fn a_refused_login_is_permanent() {
    assert_eq!(tunnels_asked_for(response(407, &[], "")).await, 1);
    assert_eq!(attempts_through_socks(&[ASK_FOR_A_LOGIN, &[1, 1]]).await, 1);
}

#[tokio::test]
async fn a_socks_proxy_tells_a_dead_target_from_a_forbidden_one() {
    const UNREACHABLE: &[u8] = &[5, 4, 0, 1, 0, 0, 0, 0, 0, 0];
    const FORBIDDEN: &[u8] = &[5, 2, 0, 1, 0, 0, 0, 0, 0, 0];
    assert_eq!(attempts_through_socks(&[ASK_FOR_A_LOGIN, LOGGED_IN, UNREACHABLE]).await, 3);
    assert_eq!(attempts_through_socks(&[ASK_FOR_A_LOGIN, LOGGED_IN, FORBIDDEN]).await, 1);
}
