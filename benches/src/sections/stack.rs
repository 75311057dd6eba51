//! The stack that nested functions with large futures take in a debug build, where each move of a
//! future is a copy with a place of its own.

use std::future::pending;
use std::hint::black_box;
use std::io;
use std::process::Command;

use anyhow::{Result, anyhow};
use backon::Retryable;
use retry_core::{Breaker, Hedge, Throttle, retry, retrying};
use tokio::time::timeout;

use super::debug_build;
use crate::markdown::{heading, row, table, whole};
use crate::process;
use crate::settings::{JITTERED, LIMIT, POLICY};

/// Gives the address of a local of its caller's callee.
#[inline(never)]
fn stack_address() -> usize {
    let local = 0_u8;
    black_box(&raw const local).addr()
}

async fn large() -> io::Result<usize> {
    let buffer = std::mem::MaybeUninit::<[u8; 64 * 1024]>::uninit();
    tokio::task::yield_now().await;
    black_box(&buffer);
    Ok(stack_address())
}

/// Five functions that each await the next, with `large` at the bottom. Gives the KiB between the
/// executor and that.
macro_rules! nested {
    ($label:literal, outermost #$attribute:tt) => {
        nested!(@depth $label [] [#$attribute] inner inner().await)
    };
    ($label:literal, $(#$attribute:tt)? |$inner:ident| $body:expr) => {
        nested!(@depth $label [$(#$attribute)?] [$(#$attribute)?] $inner $body)
    };
    (@depth $label:literal $attribute:tt $outermost:tt $inner:ident $body:expr) => {{
        nested!(@each $attribute $inner $body; a large, b a, c b, d c);
        nested!(@one $outermost $inner $body; e d);
        let depth = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
            let mut call = Box::pin(e());
            let top = stack_address();
            Ok(top.abs_diff(runtime.block_on(call.as_mut())?) / 1024)
        };
        ($label, depth)
    }};
    (@each $attribute:tt $inner:ident $body:expr; $($name:ident $callee:ident),*) => {
        $(nested!(@one $attribute $inner $body; $name $callee);)*
    };
    (@one [$($attribute:tt)*] $inner:ident $body:expr; $name:ident $callee:ident) => {
        $($attribute)*
        async fn $name() -> io::Result<usize> {
            use $callee as $inner;
            $body
        }
    };
}

static THROTTLE: Throttle = Throttle::new();
static BREAKER: Breaker = Breaker::new();
static HEDGE: Hedge = Hedge::new(0.02);

type Depth = fn() -> io::Result<usize>;

#[rustfmt::skip]
const ROWS: &[(&str, Depth)] = &[
    nested!("no retry", |inner| inner().await),
    nested!("`#[retry]`", #[retry] |inner| inner().await),
    nested!("`#[retry]`, `deadline`", #[retry(deadline = LIMIT)] |inner| inner().await),
    nested!("`#[retry]`, `timeout`, `deadline`", #[retry(timeout = LIMIT, deadline = LIMIT)] |inner| inner().await),
    nested!("`#[retry]`, `cancel`, `share_tries`", #[retry(cancel = pending::<()>(), share_tries)] |inner| inner().await),
    nested!("`#[retry]`, `throttle`, `breaker`", #[retry(when = |_| true, throttle = &THROTTLE, breaker = &BREAKER)] |inner| inner().await),
    nested!("`#[retry]`, `hedge`, on the outermost alone", outermost #[retry(hedge = &HEDGE)]),
    nested!("`Policy::run`", |inner| POLICY.run(inner).await),
    nested!("`retrying!`", |inner| retrying!(inner()).await),
    nested!("`retrying!`, `deadline`", |inner| retrying!(deadline = LIMIT, inner()).await),
    nested!("no retry, async block", |inner| async { inner().await }.await),
    nested!("`retrying!`, async block", |inner| retrying!(async { inner().await }).await),
    nested!("backon", |inner| inner.retry(JITTERED).await),
    nested!("backon, tokio's `timeout`", |inner| timeout(LIMIT, inner.retry(JITTERED)).await?),
];

pub fn serve() -> Result<()> {
    let depths = || ROWS.iter().try_for_each(|(_, depth)| depth().map(|kib| println!("{kib}")));
    let thread = std::thread::Builder::new().stack_size(64 << 20).spawn(depths)?;
    Ok(thread.join().map_err(|_| anyhow!("a call panicked"))??)
}

pub fn print() -> Result<()> {
    let depths = process::numbers(Command::new(debug_build::make()?).arg("depths"))?;
    heading("Stack in a debug build", "Five nested functions above a future of 64 KiB.");
    let rows = ROWS
        .iter()
        .zip(&depths)
        .map(|((label, _), &kib)| row(*label, [whole(kib), format!("{:.1}×", kib / depths[0])]));
    table(&["", "KiB", "against no retry"], rows);
    Ok(())
}
