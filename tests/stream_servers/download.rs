//! Recipe: a download that resumes with `Range` and `If-Range`, and never splices two files.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::stream::{Stream, try_unfold};
use reqwest::header::{ACCEPT_ENCODING, CONTENT_RANGE, ETAG, HeaderValue, IF_RANGE, RANGE};
use reqwest::{Client, Response, StatusCode};
use retry_core::http::CheckStatus;
use retry_core::{Policy, stream, transient};
use tokio_util::bytes::Bytes;

/// What the first response says of the file.
#[derive(Clone, Debug, PartialEq)]
struct Version {
    etag: Option<HeaderValue>,
    length: u64,
}

#[derive(Clone, Default, PartialEq)]
struct Position {
    offset: u64,
    /// `None` until a byte has been handed out.
    version: Option<Version>,
}

#[derive(Debug)]
pub struct Chunk {
    pub bytes: Bytes,
    version: Version,
}

pub fn download(client: &Client, url: &str, policy: Policy) -> impl Stream<Item = Result<Chunk>> {
    let open = |position| open(client, url, position);
    stream::resume(policy, Position::default(), open, |position, chunk| {
        position.offset += chunk.bytes.len() as u64;
        position.version.get_or_insert_with(|| chunk.version.clone());
    })
    // The errors that this file makes are not transient, so they end the download.
    .when(transient)
    .idle_timeout(Duration::from_secs(30))
}

async fn open(
    client: &Client,
    url: &str,
    Position { offset, version }: Position,
) -> Result<impl Stream<Item = Result<Chunk>>> {
    // A range counts the bytes as they are sent, so the client must not decompress them.
    let request = client.get(url).header(ACCEPT_ENCODING, "identity");
    let (response, version) = match version {
        None => {
            let response = request.send().await?.check_status()?;
            ensure!(response.status() == StatusCode::OK, "the server sent {}", response.status());
            // With no length, a cut may look like the end.
            let length = response.content_length().context("the server gave no length")?;
            let etag = response.headers().get(ETAG).cloned();
            (response, Version { etag, length })
        }
        Some(version) => {
            let strong = version.etag.as_ref().filter(|etag| !etag.as_bytes().starts_with(b"W/"));
            let etag = strong.context("cannot resume without a strong ETag")?;
            let request = request.header(RANGE, format!("bytes={offset}-")).header(IF_RANGE, etag);
            let response = request.send().await?.check_status()?;
            ensure_is_the_rest(&response, offset, &version)?;
            (response, version)
        }
    };
    Ok(try_unfold((response, version), async |(mut response, version)| {
        let chunk = response.chunk().await?.map(|bytes| Chunk { bytes, version: version.clone() });
        Ok(chunk.map(|chunk| (chunk, (response, version))))
    }))
}

fn ensure_is_the_rest(response: &Response, offset: u64, version: &Version) -> Result<()> {
    let Version { etag, length } = version;
    // Checked here too, as a server may obey `Range` and overlook `If-Range`.
    ensure!(response.headers().get(ETAG) == etag.as_ref(), "the file has changed");
    ensure!(response.status() == StatusCode::PARTIAL_CONTENT, "the server ignored the range");
    let rest = format!("bytes {offset}-{}/{length}", length - 1);
    let is_the_rest = response.headers().get(CONTENT_RANGE).is_some_and(|range| *range == rest)
        && response.content_length() == Some(length - offset);
    ensure!(is_the_rest, "the server sent another range");
    Ok(())
}
