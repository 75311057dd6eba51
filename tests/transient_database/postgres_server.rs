//! The PostgreSQL server that `RETRY_TEST_POSTGRES_URL` names.

use std::io;

use sqlx::postgres::{PgConnectOptions, PgSslMode};
use sqlx::{Connection, Executor, PgConnection};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;

use crate::settings::setting;

/// Options for a fresh schema that holds accounts 0 to 3, with 100 in each.
pub async fn accounts(schema: &str) -> PgConnectOptions {
    let options = server().options([
        ("search_path", schema),
        ("default_transaction_isolation", "serializable"),
        ("deadlock_timeout", "50ms"),
    ]);
    let setup = format!(
        "DROP SCHEMA IF EXISTS {schema} CASCADE; CREATE SCHEMA {schema};
         CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL);
         INSERT INTO accounts SELECT generate_series(0, 3), 100"
    );
    connect(&options).await.execute(crate::run_time_sql(setup)).await.unwrap();
    options
}

pub fn server() -> PgConnectOptions {
    options_from("RETRY_TEST_POSTGRES_URL")
}

pub fn options_from(variable: &str) -> PgConnectOptions {
    setting(variable).parse::<PgConnectOptions>().unwrap().ssl_mode(PgSslMode::Disable)
}

pub async fn connect(options: &PgConnectOptions) -> PgConnection {
    PgConnection::connect_with(options).await.unwrap()
}

pub async fn through_a_proxy_that_loses_commit_replies(
    options: &PgConnectOptions,
) -> PgConnectOptions {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let proxied = options.clone().host("127.0.0.1").port(listener.local_addr().unwrap().port());
    lose_commit_replies(listener, options);
    proxied
}

/// Relays to the server, lets each COMMIT take effect, and cuts the connection in place of the reply.
pub fn lose_commit_replies(listener: TcpListener, options: &PgConnectOptions) -> JoinHandle<()> {
    let upstream = (options.get_host().to_owned(), options.get_port());
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(relay_until_committed(
                client,
                TcpStream::connect(&upstream).await.unwrap(),
            ));
        }
    })
}

async fn relay_until_committed(mut client: TcpStream, mut server: TcpStream) -> io::Result<()> {
    /// The `CommandComplete` message, which the server sends once the COMMIT is durable.
    const COMMITTED: &[u8] = b"C\0\0\0\x0bCOMMIT\0";

    let (mut requests, mut to_client) = client.split();
    let (mut replies, mut to_server) = server.split();
    let relay_replies = async {
        // PgBouncer refuses a message of the login that arrives in pieces.
        let mut seen = Vec::with_capacity(1 << 16);
        loop {
            let relayed = seen.len();
            let ended = replies.read_buf(&mut seen).await? == 0;
            if ended || seen.windows(COMMITTED.len()).any(|bytes| bytes == COMMITTED) {
                return Ok(());
            }
            to_client.write_all(&seen[relayed..]).await?;
        }
    };
    tokio::select! {
        result = tokio::io::copy(&mut requests, &mut to_server) => result.map(drop),
        result = relay_replies => result,
    }
}
