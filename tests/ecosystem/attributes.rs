//! `#[retry]` first, above attributes that wrap the body.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cached::macros::cached;
use fn_error_context::context;
use retry_core::retry;

#[test]
fn above_cached_the_tries_do_not_multiply() {
    static CALLS: AtomicU32 = AtomicU32::new(0);

    #[retry(blocking, tries = 3, base_ms = 0)]
    #[cached]
    fn half(number: u32) -> Result<u32, &'static str> {
        CALLS.fetch_add(1, Relaxed);
        if number % 2 == 1 { Err("odd") } else { Ok(number / 2) }
    }

    assert_eq!((half(7), CALLS.swap(0, Relaxed)), (Err("odd"), 3));
    assert_eq!((half(8), half(8), CALLS.load(Relaxed)), (Ok(4), Ok(4), 1));
}

#[tokio::test(start_paused = true)]
async fn above_context_a_kept_offset_advances() {
    #[retry(tries = 3, keep(offset, offsets))]
    #[context(move, "downloading")]
    async fn download(mut offset: u32, offsets: &mut Vec<u32>) -> anyhow::Result<()> {
        offsets.push(offset);
        offset += 1;
        anyhow::bail!("cut")
    }

    let mut offsets = Vec::new();
    let error = download(0, &mut offsets).await.unwrap_err();
    assert_eq!(offsets, [0, 1, 2]);
    assert_eq!(format!("{error:#}"), "downloading: cut");
}
