//! Every client against nginx, in real time.

use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tokio::runtime::Builder;

use super::comparison;
use crate::clients::Client;
use crate::markdown;
use crate::nginx::{self, Nginx};

const RATE: u32 = 100;
const BURST: u32 = 100;
const CALLS: u32 = 3_000;
const WORKERS: u32 = 400;
const LONGEST_RUN: Duration = Duration::from_secs(300);

pub fn print() -> Result<()> {
    let version = String::from_utf8(Command::new(nginx::install()?).arg("-v").output()?.stderr)?;
    let introduction = format!(
        "{CALLS} calls by {WORKERS} workers through reqwest, in real time on loopback, against \
         `limit_req` at {RATE} a second with `burst={BURST} nodelay` and `Retry-After: 1` ({}).",
        version.trim()
    );
    markdown::heading("Against nginx", &introduction);
    let rows: Result<Vec<_>> = Client::ALL.into_iter().map(row).collect();
    markdown::table(&["client", "lost", "requests a call", "time"], rows?);
    Ok(())
}

fn row(client: Client) -> Result<Vec<String>> {
    let nginx = Arc::new(Nginx::start(RATE, BURST)?);
    let started = Instant::now();
    let run = async {
        tokio::time::timeout(LONGEST_RUN, client.run(nginx.clone(), CALLS, WORKERS)).await
    };
    let lost = Builder::new_current_thread().enable_all().build()?.block_on(run);
    let lost = lost.with_context(|| format!("{} did not finish", client.name()))?;
    // nginx lets one request through besides the burst.
    let least = f64::from(CALLS - BURST - 1) / f64::from(RATE);
    let time = started.elapsed().as_secs_f64() / least;
    Ok(markdown::row(client.name(), comparison(CALLS, lost, nginx.requests() as usize, time)))
}
