//! The waits that a seed gives, which the tests of a 64-bit and of a 32-bit target share.

use retry_core::{Backoff, Jitter, Policy};

pub const SEED: u64 = 0x0123_4567_89AB_CDEF;

/// In nanoseconds, its waits do not fit in 32 bits.
const SLOW: Policy = Policy::new().tries(4).base_ms(5_000);

/// Each policy, and its waits in nanoseconds.
pub const WAITS: [(Policy, [u128; 3]); 6] = [
    (SLOW, [5_752_462_884, 11_459_931_649, 24_700_219_237]),
    (SLOW.jitter(Jitter::Full).factor(1.7), [1_504_925_768, 2_481_883_804, 6_791_816_797]),
    (
        SLOW.jitter(Jitter::Equal).backoff(Backoff::Fib),
        [3_252_462_884, 3_229_965_824, 7_350_109_618],
    ),
    (SLOW.jitter(Jitter::Decorrelated), [8_009_851_535, 10_556_369_808, 17_535_066_114]),
    (SLOW.jitter_ms(900), [5_271_000_000, 10_263_000_000, 20_423_000_000]),
    (SLOW.base_ms(1), [1_150_492, 2_291_986, 4_940_044]),
];
