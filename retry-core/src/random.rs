//! Random numbers for jitter. Nothing here allocates, which rules out `rand::rng()`.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// A number from 0 to `most`, from a generator that the system seeds once a thread.
#[cfg(feature = "std")]
#[inline]
pub(crate) fn draw(most: u64) -> u64 {
    use core::cell::RefCell;
    std::thread_local! {
        static RNG: RefCell<SmallRng> = RefCell::new(SmallRng::seed_from_u64(crate::clock::entropy()));
    }
    RNG.with_borrow_mut(|rng| rng.random_range(0..=most))
}

/// A number from 0 to `most` that depends on `seed`, and differs from draw to draw.
pub(crate) fn draw_seeded(seed: u64, most: u64) -> u64 {
    static DRAWS: AtomicU32 = AtomicU32::new(0);
    // Some targets have no `fetch_add`. A lost update only repeats one draw.
    let count = DRAWS.load(Relaxed);
    DRAWS.store(count.wrapping_add(1), Relaxed);
    // Scrambled first, so that neighbouring serial numbers do not share a shifted sequence.
    let stream: u64 = SmallRng::seed_from_u64(seed).random();
    SmallRng::seed_from_u64(stream.wrapping_add(count.into())).random_range(0..=most)
}
