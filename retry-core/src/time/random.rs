//! Random numbers for jitter. Nothing here allocates, which rules out `rand::rng()`.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rand::SeedableRng;
use rand::distr::uniform::{UniformInt, UniformSampler};
use rand::rngs::SmallRng;

/// `random_range(0..=most)`, by the entry that the compiler inlines.
#[inline(always)]
pub(crate) fn up_to(most: u64, rng: &mut SmallRng) -> u64 {
    UniformInt::<u64>::sample_single_inclusive(0, most, rng).expect("the range holds 0")
}

/// A number from 0 to `most`, from a generator that the system seeds once a thread.
#[cfg(feature = "std")]
#[inline(always)]
pub(crate) fn draw(most: u64) -> u64 {
    use core::cell::RefCell;
    std::thread_local! {
        static RNG: RefCell<SmallRng> = RefCell::new(SmallRng::seed_from_u64(crate::time::entropy()));
    }
    // Unlike `with`, this is inlined. It cannot fail, as the generator has no destructor.
    RNG.try_with(|rng| up_to(most, &mut rng.borrow_mut())).expect("the generator is never dropped")
}

/// A number from 0 to `most` that depends on `seed`, and differs from draw to draw.
pub(crate) fn draw_seeded(seed: u64, most: u64) -> u64 {
    static DRAWS: AtomicU32 = AtomicU32::new(0);
    // Some targets have no `fetch_add`. A lost update only repeats one draw.
    let count = DRAWS.load(Relaxed);
    DRAWS.store(count.wrapping_add(1), Relaxed);
    // In the high half, so that neighbouring serial numbers do not share a shifted sequence.
    up_to(most, &mut SmallRng::seed_from_u64(seed ^ (u64::from(count) << 32)))
}
