//! Failures before there is a session.

use sqlx::postgres::{PgConnectOptions, PgSslMode};
use sqlx::{Connection, PgConnection};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket};

use crate::verdicts::{PERMANENT, ROLLED_BACK, Verdicts, verdicts};

fn loopback(port: u16) -> PgConnectOptions {
    PgConnectOptions::new_without_pgpass().host("127.0.0.1").port(port)
}

async fn verdicts_of(options: PgConnectOptions) -> Verdicts {
    verdicts(PgConnection::connect_with(&options).await.unwrap_err())
}

#[tokio::test]
async fn a_refused_connection_is_rolled_back() {
    let not_listening = TcpSocket::new_v4().unwrap();
    not_listening.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let options = loopback(not_listening.local_addr().unwrap().port());
    assert_eq!(verdicts_of(options).await, ROLLED_BACK);
}

#[tokio::test]
async fn a_failed_lookup_is_rolled_back() {
    // Too long for a DNS label, so no query leaves the machine.
    assert_eq!(verdicts_of(loopback(5432).host(&"x".repeat(64))).await, ROLLED_BACK);
}

#[tokio::test]
async fn a_missing_root_certificate_is_permanent() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let options = loopback(listener.local_addr().unwrap().port());
    let agree_to_tls = async {
        let (mut stream, _) = listener.accept().await.unwrap();
        stream.read_exact(&mut [0; 8]).await.unwrap();
        stream.write_all(b"S").await.unwrap();
        stream
    };
    let options = options.ssl_mode(PgSslMode::VerifyFull).ssl_root_cert("no/such/file.pem");

    let (error, _stream) = tokio::join!(PgConnection::connect_with(&options), agree_to_tls);

    let error = error.unwrap_err();
    assert!(matches!(error, sqlx::Error::Io(_)), "{error:?}");
    assert_eq!(verdicts(error), PERMANENT);
}
