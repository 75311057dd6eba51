//! Random numbers for jitter. Nothing here allocates, which rules out `rand::rng()`.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rand::SeedableRng;
use rand::distr::uniform::{UniformInt, UniformSampler};
use rand::rngs::Xoshiro256PlusPlus;

/// A named algorithm, as `SmallRng` differs between platforms.
#[derive(Clone)]
pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub(crate) fn seeded(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline]
    pub(crate) fn up_to(&mut self, most: u64) -> u64 {
        // `random_range(0..=most)`, by the entry that the compiler inlines.
        UniformInt::<u64>::sample_single_inclusive(0, most, &mut self.0).expect("the range holds 0")
    }
}

super::with_host! {
    /// A number from 0 to `most`, from a generator that the host seeds once a thread.
    #[inline]
    pub(crate) fn draw(most: u64) -> u64 {
        use core::cell::RefCell;
        std::thread_local! {
            static RANDOM: RefCell<Random> = RefCell::new(Random::seeded(entropy()));
        }
        // Unlike `with`, this is inlined. It cannot fail, as the generator has no destructor.
        RANDOM.try_with(|random| random.borrow_mut().up_to(most)).expect("it is never dropped")
    }
}

#[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
fn entropy() -> u64 {
    getrandom::u64().expect("the system provides no randomness for jitter")
}

#[cfg(all(feature = "wasm", target_family = "wasm", target_os = "unknown"))]
fn entropy() -> u64 {
    js_sys::Math::random().to_bits()
}

/// A number from 0 to `most` that depends on `seed`, and differs from draw to draw.
pub(crate) fn draw_seeded(seed: u64, most: u64) -> u64 {
    static DRAWS: AtomicU32 = AtomicU32::new(0);
    // Some targets have no `fetch_add`. A lost update only repeats one draw.
    let count = DRAWS.load(Relaxed);
    DRAWS.store(count.wrapping_add(1), Relaxed);
    // In the high half, so that neighbouring serial numbers do not share a shifted sequence.
    Random::seeded(seed ^ (u64::from(count) << 32)).up_to(most)
}
