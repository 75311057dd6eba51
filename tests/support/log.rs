//! Collects the events of one thread, as a real subscriber prints them.

use std::cell::RefCell;
use std::io;
use std::sync::Once;

use tracing_subscriber::filter::dynamic_filter_fn;
use tracing_subscriber::layer::SubscriberExt;

thread_local! {
    static PRINTED: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// The output of `work`, and the lines that it logged.
pub async fn captured<F: Future>(work: F) -> (F::Output, Vec<String>) {
    subscribe();
    PRINTED.set(Some(String::new()));
    let output = work.await;
    (output, PRINTED.take().unwrap().lines().map(|line| line.trim().to_owned()).collect())
}

/// Globally: beside a subscriber for one thread, another thread can switch an event off for all.
fn subscribe() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let format = tracing_subscriber::fmt().without_time().with_ansi(false);
        let printer = format.with_max_level(tracing::Level::DEBUG).with_writer(|| Writer).finish();
        let is_capturing = dynamic_filter_fn(|_, _| PRINTED.with_borrow(Option::is_some));
        tracing::subscriber::set_global_default(printer.with(is_capturing)).unwrap();
        tracing::callsite::rebuild_interest_cache();
    });
}

struct Writer;

impl io::Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(bytes);
        PRINTED.with_borrow_mut(|printed| printed.as_mut().unwrap().push_str(&text));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
