//! How many attempts a second to send, learnt from refusals.
//!
//! A *run* is the attempts between two refusals. It gives two readings of the server's limit: the
//! rate that it *sustained*, counting the pause, is below it, and the rate that was *refused* is
//! above it. A guess is made between them. The next run starts below the guess and climbs, slowly
//! near it and faster with the distance on either side, much as TCP's CUBIC does.
//!
//! A client that has a limit to itself gets the same readings again, and settles. On a shared quota
//! chance decides who is refused, so they keep moving. That *noise* makes it climb faster, which
//! evens out the shares and takes up what another client leaves.
//!
//! The constants were chosen by simulation. `benches/throttle` shows what a change to one does.

/// Before anything is known.
const FIRST: f64 = 4.2;
/// One attempt an hour, which keeps every ratio finite.
const LOWEST: f64 = 1.0 / 3_600.0;

/// Where the guess and the start lie, on the way from the refused rate to the sustained one.
const GUESS_AT: f64 = 0.2;
const START_AT: f64 = 0.55;
/// The most that the start is of the guess.
const START_AT_MOST: f64 = 0.95;
/// The sustained rate is steady if it moved by less than this share of what the refused one did.
const STEADY: f64 = 0.15;
/// A reading that moved by less than this confirms the last one.
const CONFIRMS: f64 = 0.015;
/// What a run keeps of the best sustained rate if it confirms a lower limit, and if not.
const BEST_KEPT_IF_CONFIRMED: f64 = 0.9;
const BEST_KEPT: f64 = 0.994;
/// Beyond this multiple of a refused rate, the best is that of a limit that has fallen.
const BEST_AT_MOST: f64 = 2.5;
/// A run's weight in the noise, and the most that its move counts for. Both are small, so that the
/// few large moves after a change of limit are not taken for noise.
const NOISE_WEIGHT: f64 = 0.05;
const NOISE_AT_MOST: f64 = 0.08;

/// What the refusal that ended a run cost, in seconds.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub(super) hint: f64,
    /// How long it took to come back. The attempts sent meanwhile were too fast as well.
    pub(super) latency: f64,
}

pub(super) struct Rate {
    per_second: f64,
    ceiling: f64,
    lesson: Option<Lesson>,
}

/// What the runs so far have taught.
#[derive(Clone, Copy)]
struct Lesson {
    sustained: f64,
    refused: f64,
    guess: f64,
    /// The urge to climb at the guess itself.
    doubt: f64,
    /// The most that a recent run sustained.
    best: f64,
    /// A running mean of how far the steadier reading moved.
    noise: f64,
}

impl Rate {
    pub(super) fn first(ceiling: f64) -> Self {
        let per_second = if ceiling.is_finite() { ceiling / 2.0 } else { FIRST };
        Self { per_second, ceiling, lesson: None }
    }

    pub(super) fn per_second(&self) -> f64 {
        self.per_second
    }

    /// Speeds up for one attempt that was let through. The costlier a refusal, the slower.
    pub(super) fn climb(&mut self, cost: Cost) {
        let rate = self.per_second;
        // A count of attempts over which the rate grows by a factor of e, at an urge of 1.
        let patience = (rate * (4.0 * cost.hint + 5.0 * cost.latency)).max(17.0);
        // The least seconds for that growth. Only the first run has no idea of the scale.
        let least_time = if self.lesson.is_some() { 4.0 } else { 0.5 };
        // Any faster, and it would be far past the limit before a refusal came back.
        let steepest = 1.0 / (1.4 + rate * (least_time + 6.0 * cost.latency));
        let step = self.lesson.map_or(steepest, |lesson| lesson.urge(rate) / patience);
        self.per_second = (rate * (1.0 + step.min(steepest))).min(self.ceiling);
    }

    /// Slows down after a run that sustained this rate.
    pub(super) fn cut(&mut self, sustained: f64) {
        let refused = self.per_second;
        let sustained = sustained.max(LOWEST).min(refused);
        let between = |at: f64| refused * (sustained / refused).powf(at);
        let (sustained_moved, refused_moved) = match self.lesson {
            Some(last) => (apart(sustained, last.sustained), apart(refused, last.refused)),
            None => (f64::INFINITY, f64::INFINITY),
        };

        // A server that allows large bursts refuses late, at any rate, but sustains just its limit.
        // One that allows none refuses at its limit, and sustains less, as the pause is lost.
        let is_steady = sustained_moved < STEADY * refused_moved;
        let guess = if is_steady { sustained } else { between(GUESS_AT) };

        // It is never nil, or a limit that has risen would not be found.
        let doubt =
            0.001 + 0.03 * apart(sustained, refused) + 0.08 * refused_moved.min(0.5).powi(2);
        let moved = sustained_moved.min(refused_moved);
        let noise = self.lesson.map_or(0.0, |last| {
            last.noise + NOISE_WEIGHT * (moved.min(NOISE_AT_MOST) - last.noise)
        });
        let kept = if moved < CONFIRMS { BEST_KEPT_IF_CONFIRMED } else { BEST_KEPT };
        let best = self.lesson.map_or(0.0, |last| last.best * kept);
        let best = best.min(refused * BEST_AT_MOST).max(sustained);
        self.lesson = Some(Lesson { sustained, refused, guess, doubt, best, noise });
        self.per_second =
            between(START_AT).min(guess * START_AT_MOST).max(LOWEST).min(self.ceiling);
    }
}

impl Lesson {
    fn urge(&self, rate: f64) -> f64 {
        // On a shared quota, a client that chance has cut again and again would otherwise stay low.
        let below_best = (self.best / rate).ln().max(0.0);
        // Below the guess, haste only brings a refusal nearer. Far above, the limit has risen.
        let above = (rate / self.guess).ln();
        let distance = if above > 0.0 { above + 2.0 * above * above } else { -0.3 * above };
        (self.doubt + distance + 0.5 * below_best) * (1.0 + 50.0 * self.noise)
    }
}

/// A distance between rates that does not depend on their scale. For near ones, it is their
/// relative difference.
fn apart(a: f64, b: f64) -> f64 {
    (a / b).ln().abs()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FREE: Cost = Cost { hint: 0.0, latency: 0.0 };

    fn after_runs(runs: &[(f64, f64)]) -> Rate {
        let mut rate = Rate::first(f64::INFINITY);
        for &(sustained, refused) in runs {
            rate.per_second = refused;
            rate.cut(sustained);
        }
        rate
    }

    fn attempts_to_reach(target: f64, mut rate: Rate, cost: Cost) -> usize {
        let climb = |_: &u32| {
            rate.climb(cost);
            rate.per_second < target
        };
        (0..1_000_000).take_while(climb).count()
    }

    #[test]
    fn the_guess_follows_the_steadier_reading() {
        let guess = |runs| after_runs(runs).lesson.unwrap().guess;
        assert_eq!(guess(&[(50.0, 200.0), (51.0, 90.0)]), 51.0);
        assert!((47.0..50.0).contains(&guess(&[(20.0, 52.0), (40.0, 51.0)])));
    }

    #[test]
    fn it_lingers_near_the_guess_and_longer_if_a_refusal_costs_a_pause() {
        let settled = || after_runs(&[(49.0, 50.0), (49.0, 50.0)]);
        let paused = Cost { hint: 1.0, ..FREE };
        let near = attempts_to_reach(55.0, settled(), paused);
        assert!(attempts_to_reach(110.0, settled(), paused) < 2 * near);
        assert!(5 * attempts_to_reach(55.0, settled(), FREE) < near);
    }

    #[test]
    fn it_hurries_back_to_a_rate_that_it_sustained() {
        let time =
            |first| attempts_to_reach(4.0, after_runs(&[first, (2.0, 2.0), (2.0, 2.0)]), FREE);
        assert!(3 * time((5.0, 5.0)) < time((2.0, 2.0)));
    }

    #[test]
    fn it_climbs_faster_after_readings_that_kept_moving() {
        let time = |other| {
            let runs = [other, (4.0, 5.0)].repeat(20);
            attempts_to_reach(10.0, after_runs(&runs), Cost { hint: 1.0, ..FREE })
        };
        assert!(3 * time((3.6, 4.5)) < time((4.0, 5.0)));
    }

    #[test]
    fn any_reading_leaves_a_usable_rate_under_the_ceiling() {
        for ceiling in [1e-300, 1.0, f64::MAX, f64::INFINITY] {
            for sustained in [0.0, 1.0, f64::INFINITY, f64::NAN] {
                let mut rate = Rate::first(ceiling);
                for _ in 0..1_000 {
                    rate.cut(sustained);
                    rate.climb(FREE);
                    let now = rate.per_second;
                    assert!(now > 0.0 && now.is_finite() && now <= ceiling, "{now} of {ceiling}");
                }
            }
        }
    }
}
