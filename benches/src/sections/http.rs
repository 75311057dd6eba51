//! A real reqwest call to a server on loopback.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Instant;

use anyhow::{Result, ensure};
use backon::Retryable;
use reqwest::{Client, Url};
use retry_core::retry;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio_retry::strategy::jitter;

use crate::cases::contenders::doubling;
use crate::filter::Filter;
use crate::markdown::{heading, row, table, whole};
use crate::measure::wall::median;
use crate::settings::{JITTERED, POLICY};

const CALLS: u32 = 20_000;
const REPLY: &[u8] = b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok";

#[derive(Clone, Copy)]
enum Caller {
    Plain,
    Attribute,
    Closure,
    Backon,
    TokioRetry,
}

const RETRYING: [(&str, Caller); 4] = [
    ("`#[retry]`", Caller::Attribute),
    ("`Policy::run`", Caller::Closure),
    ("backon", Caller::Backon),
    ("tokio-retry", Caller::TokioRetry),
];

async fn get(client: &Client, url: &Url) -> reqwest::Result<String> {
    client.get(url.clone()).send().await?.error_for_status()?.text().await
}

#[retry(tries = 4, base_ms = 1)]
async fn get_with_attribute(client: &Client, url: &Url) -> reqwest::Result<String> {
    get(client, url).await
}

impl Caller {
    async fn get(self, client: &Client, url: &Url) -> reqwest::Result<String> {
        let op = || get(client, url);
        match self {
            Self::Plain => get(client, url).await,
            Self::Attribute => get_with_attribute(client, url).await,
            Self::Closure => POLICY.run(op).await,
            Self::Backon => op.retry(JITTERED).await,
            Self::TokioRetry => tokio_retry::Retry::start(doubling().map(jitter), op).await,
        }
    }
}

pub fn print(filter: &Filter) -> Result<()> {
    // The function without retry runs twice, to show how far equal code differs.
    let mut callers = vec![("no retry", Caller::Plain), ("no retry, again", Caller::Plain)];
    callers.extend(RETRYING.into_iter().filter(|(label, _)| filter.admits(label)));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let medians = runtime.block_on(time(&callers))?;

    heading(
        "A reqwest call on loopback",
        &format!(
            "The median of {} successful GETs each, taken in turns over one plain HTTP/1.1 \
             connection, with the server on the same thread.",
            whole(CALLS)
        ),
    );
    let rows = callers.iter().zip(&medians).map(|((label, _), &median)| {
        row(*label, [whole(median), format!("{:+.1} %", (median / medians[0] - 1.0) * 100.0)])
    });
    table(&["", "ns a call", "above no retry"], rows);
    Ok(())
}

async fn time(callers: &[(&str, Caller)]) -> Result<Vec<f64>> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let url = Url::parse(&format!("http://{}/", listener.local_addr()?))?;
    let requests = Arc::new(AtomicU32::new(0));
    tokio::spawn(serve(listener, requests.clone()));
    let client = Client::builder().no_proxy().build()?;

    let mut samples = vec![Vec::new(); callers.len()];
    let mut order: Vec<_> = (0..callers.len()).collect();
    for _ in 0..CALLS {
        // The runtime has periodic work, which a fixed order could always give to one caller.
        fastrand::shuffle(&mut order);
        for &index in &order {
            let (label, caller) = callers[index];
            let start = Instant::now();
            let text = caller.get(&client, &url).await?;
            samples[index].push(start.elapsed().as_secs_f64() * 1e9);
            ensure!(text == "ok" && requests.swap(0, Relaxed) == 1, "{label}: not one request");
        }
    }
    Ok(samples.into_iter().map(median).collect())
}

async fn serve(listener: TcpListener, requests: Arc<AtomicU32>) {
    while let Ok((connection, _)) = listener.accept().await {
        tokio::spawn(answer(connection, requests.clone()));
    }
}

async fn answer(mut connection: TcpStream, requests: Arc<AtomicU32>) -> io::Result<()> {
    let (reader, mut writer) = connection.split();
    let mut lines = BufReader::new(reader).lines();
    while let Some(line) = lines.next_line().await? {
        if line.is_empty() {
            requests.fetch_add(1, Relaxed);
            writer.write_all(REPLY).await?;
        }
    }
    Ok(())
}
