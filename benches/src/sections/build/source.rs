//! The text of a generated application.

use std::fmt::Write;

use crate::process::PACKAGE;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    Attribute,
    Backon,
}

impl Style {
    pub fn label(self) -> &'static str {
        match self {
            Self::Plain => "no retry",
            Self::Attribute => "`#[retry]`",
            Self::Backon => "backon",
        }
    }

    pub fn manifest(self) -> String {
        let dependency = match self {
            Self::Plain => String::new(),
            Self::Attribute => format!("retry-core = {{ path = '{PACKAGE}/../retry-core' }}"),
            Self::Backon => "backon = '1'".to_owned(),
        };
        format!(
            "[package]\nname = 'application'\nedition = '2024'\n[workspace]\n[dependencies]\n\
             tokio = {{ version = '1', features = ['rt', 'time'] }}\n{dependency}\n"
        )
    }

    /// A program that calls each of its functions once and prints how many attempts they made.
    pub fn program(self, functions: u32) -> String {
        let lints = if functions == 0 { "#![allow(unused)]\n" } else { "" };
        let mut text = format!("{lints}{}{SHARED}", self.prelude());
        let mut calls = String::new();
        for index in 0..functions {
            text += &self.function(index);
            let _ = writeln!(calls, "|key, id| Box::pin(fetch_{index}(key, id)),");
        }
        text + &format!("static CALLS: &[Call] = &[\n{calls}];\n")
    }

    fn prelude(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Attribute => "use retry_core::retry;\n",
            Self::Backon => {
                "use backon::{ExponentialBuilder, Retryable};
                const WAITS: ExponentialBuilder = ExponentialBuilder::new()
                    .with_max_times(3)
                    .with_min_delay(std::time::Duration::from_millis(3))
                    .with_jitter();\n"
            }
        }
    }

    /// The index is in the body, so that the compiler cannot merge the functions.
    fn function(self, index: u32) -> String {
        let signature = format!("async fn fetch_{index}(key: &str, id: u64) -> io::Result<u64>");
        let body = format!("let reply = request(key, id + {index}).await?; Ok(reply ^ {index})");
        match self {
            Self::Plain => format!("{signature} {{ {body} }}\n"),
            Self::Attribute => {
                format!("#[retry(tries = 4, base_ms = 3)]\n{signature} {{ {body} }}\n")
            }
            Self::Backon => {
                format!("{signature} {{ (|| async {{ {body} }}).retry(WAITS).await }}\n")
            }
        }
    }
}

/// `main` calls through a table, as one function with a thousand awaits would dominate the build.
const SHARED: &str = r#"
use std::{hint::black_box, io, pin::Pin, sync::atomic::{AtomicU32, Ordering::Relaxed}};

type Call = for<'a> fn(&'a str, u64) -> Pin<Box<dyn Future<Output = io::Result<u64>> + 'a>>;

static ATTEMPTS: AtomicU32 = AtomicU32::new(0);

async fn request(key: &str, id: u64) -> io::Result<u64> {
    tokio::task::yield_now().await;
    reply(key, id)
}

#[inline(never)]
fn reply(key: &str, id: u64) -> io::Result<u64> {
    ATTEMPTS.fetch_add(1, Relaxed);
    black_box(Ok(key.len() as u64 + id))
}

fn main() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    for call in black_box(CALLS) {
        runtime.block_on(call("key", 7))?;
    }
    println!("{}", ATTEMPTS.load(Relaxed));
    Ok(())
}
"#;
