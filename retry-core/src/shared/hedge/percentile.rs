//! Learns the time after which a given share of attempts is still running.
//!
//! It counts replies in rounds. A round lasts until a call that began in it has ended, since the
//! replies to a batch come fastest first, and a part of them would mislead.

use core::array;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use core::time::Duration;

/// A bin is a time in seconds as an `f32`, cut to three bits of mantissa: eight bins a doubling.
const CUT_BITS: u32 = 20;
/// The bins reach from 61 µs to 17 minutes.
const FIRST_BIN: u32 = (1.0_f32 / 16_384.0).to_bits() >> CUT_BITS;
const BINS: usize = 24 * 8;

/// This round only waits for the first reply, so that the next takes in the whole first batch.
const WAITING: u32 = 0;
/// Rounds double from this many replies, until each holds `SLOW_IN_A_ROUND` slow ones.
const SHORTEST_ROUND: u32 = 16;
const SLOW_IN_A_ROUND: f32 = 4.0;
/// The weight that the past keeps after a round.
const MEMORY: f32 = 0.9;
/// After a change the past would outweigh the present for many rounds, so it is forgotten. The signs
/// are a percentile that has fallen by this many bins, or this many times the slow share.
const SPEED_UP: usize = 8;
const SLOW_DOWN: f32 = 4.0;

/// Threads update it without a lock. A reply that is counted late moves to the next round.
pub(super) struct Percentile {
    slow_share: f32,
    round: AtomicU32,
    replies: AtomicU32,
    recent: [AtomicU32; BINS],
    past: [Float; BINS],
    /// Zero until it has learnt from a round.
    seconds: Float,
}

#[derive(Clone, Copy)]
pub(super) struct Round(u32);

impl Percentile {
    pub(super) const fn new(slow_share: f32) -> Self {
        Self {
            slow_share,
            round: AtomicU32::new(WAITING),
            replies: AtomicU32::new(0),
            recent: [const { AtomicU32::new(0) }; BINS],
            past: [const { Float::zero() }; BINS],
            seconds: Float::zero(),
        }
    }

    pub(super) fn get(&self) -> Option<Duration> {
        let seconds = self.seconds.get();
        (seconds > 0.0).then(|| Duration::from_secs_f32(seconds))
    }

    pub(super) fn round(&self) -> Round {
        Round(self.round.load(Relaxed))
    }

    pub(super) fn record(&self, Round(began_in): Round, took: Duration) {
        self.recent[bin_of(took)].fetch_add(1, Relaxed);
        let replies = self.replies.fetch_add(1, Relaxed).saturating_add(1);
        let next = began_in.wrapping_add(1);
        if replies >= self.length_of(began_in)
            && self.round.compare_exchange(began_in, next, Relaxed, Relaxed).is_ok()
            && began_in != WAITING
        {
            self.end_round();
        }
    }

    fn length_of(&self, round: u32) -> u32 {
        if round == WAITING {
            return 1;
        }
        let full = (SLOW_IN_A_ROUND / self.slow_share) as u32;
        (SHORTEST_ROUND << (round - 1).min(16)).min(full).max(SHORTEST_ROUND)
    }

    #[cold]
    fn end_round(&self) {
        self.replies.store(0, Relaxed);
        let recent = array::from_fn(|bin| self.recent[bin].swap(0, Relaxed) as f32);
        let past = array::from_fn(|bin| MEMORY * self.past[bin].get());
        let usual = percentile(&past, self.slow_share);
        let has_changed = percentile(&recent, self.slow_share) + SPEED_UP <= usual
            || percentile(&recent, SLOW_DOWN * self.slow_share) > usual;
        let all = if has_changed { recent } else { array::from_fn(|bin| recent[bin] + past[bin]) };
        self.past.iter().zip(all).for_each(|(past, weight)| past.set(weight));
        self.seconds.set(end_of(percentile(&all, self.slow_share)));
    }
}

/// The lowest bin that has no more than `share` of the weight above it.
fn percentile(weights: &[f32; BINS], share: f32) -> usize {
    let mut allowed = share * weights.iter().sum::<f32>();
    let is_too_much = |weight: &f32| {
        allowed -= weight;
        allowed < 0.0
    };
    weights.iter().rposition(is_too_much).unwrap_or(0)
}

fn bin_of(time: Duration) -> usize {
    let bin = (time.as_secs_f32().to_bits() >> CUT_BITS).saturating_sub(FIRST_BIN);
    (bin as usize).min(BINS - 1)
}

fn end_of(bin: usize) -> f32 {
    f32::from_bits((FIRST_BIN + bin as u32 + 1) << CUT_BITS)
}

struct Float(AtomicU32);

impl Float {
    const fn zero() -> Self {
        Self(AtomicU32::new(0))
    }

    fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Relaxed);
    }
}
