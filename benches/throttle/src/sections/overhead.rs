//! The instructions that a throttle adds to a healthy call, beside governor's check.

use std::hint::black_box;
use std::num::NonZeroU32;
use std::pin::{Pin, pin};
use std::process::Command;
use std::task::{Context, Poll, Waker};

use anyhow::{Context as _, Result};
use clap::ValueEnum;
use governor::{Quota, RateLimiter};
use retry_core::{Throttle, retry};

use crate::model::api::Error;
use crate::{markdown, process};

const CALLS: u32 = 100_000;

#[derive(Clone, Copy, ValueEnum)]
pub enum Subject {
    Plain,
    Throttled,
    Nothing,
    Governor,
}

pub fn print() -> Result<()> {
    markdown::heading(
        "A healthy call",
        "Instructions by callgrind, before any refusal. The throttle's are those of a call with it, \
         less those of the same call without. Governor's limiter has its default clock.",
    );
    let ours = count(Subject::Throttled)? - count(Subject::Plain)?;
    let theirs = count(Subject::Governor)? - count(Subject::Nothing)?;
    let ratio = markdown::ratio_at_most(0.5, ours, Some(theirs));
    markdown::table(
        &["", "`throttle` adds", "governor's `check`", "at most half"],
        [markdown::row("instructions", [markdown::whole(ours), markdown::whole(theirs), ratio])],
    );
    Ok(())
}

fn count(subject: Subject) -> Result<f64> {
    let dump = tempfile::NamedTempFile::new()?;
    let name = subject.to_possible_value().context("a subject has no name")?;
    process::output(
        Command::new("valgrind")
            .args(["--tool=callgrind", "--quiet"])
            .arg(format!("--toggle-collect={}", std::any::type_name_of_val(&counted)))
            .arg(format!("--callgrind-out-file={}", dump.path().display()))
            .arg(std::env::current_exe()?)
            .args(["repeat", name.get_name()]),
    )?;
    let text = std::fs::read_to_string(dump)?;
    let total = text.lines().find_map(|line| line.strip_prefix("totals:"));
    Ok(total.context("callgrind gave no total")?.trim().parse::<f64>()? / f64::from(CALLS))
}

/// The child's side.
pub fn repeat(subject: Subject) {
    let throttle = Throttle::new();
    let ample = NonZeroU32::new(1_000_000).expect("not zero");
    let limiter = RateLimiter::direct(Quota::per_second(ample));
    match subject {
        Subject::Plain => counted(&|| succeeds(pin!(plain(black_box(&throttle))))),
        Subject::Throttled => counted(&|| succeeds(pin!(throttled(black_box(&throttle))))),
        Subject::Nothing => counted(&|| true),
        Subject::Governor => counted(&|| black_box(&limiter).check().is_ok()),
    }
}

#[inline(never)]
fn counted(call: &dyn Fn() -> bool) {
    for _ in 0..CALLS {
        assert!(black_box(call)());
    }
}

/// Takes the future as `dyn`, so that it has to be built in memory and polled from there.
fn succeeds(future: Pin<&mut dyn Future<Output = Result<(), Error>>>) -> bool {
    matches!(black_box(future).poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(Ok(())))
}

#[retry(tries = 6, base_ms = 500, when = Error::verdict)]
async fn plain(_throttle: &Throttle) -> Result<(), Error> {
    black_box(Ok(()))
}

#[retry(tries = 6, base_ms = 500, when = Error::verdict, throttle = throttle)]
async fn throttled(throttle: &Throttle) -> Result<(), Error> {
    black_box(Ok(()))
}
