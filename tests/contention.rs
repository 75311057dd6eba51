//! The model from AWS's "Exponential Backoff And Jitter": 100 clients race to write one row under
//! optimistic locking. The expected counts are its simulator's, and our own model's for `spread`.

mod support;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use rand::rngs::SmallRng;
use rand_distr::{Distribution, Normal};
use retry_core::{Jitter, retry, testing::Scope};
use tokio::task::{JoinSet, LocalSet};

/// One millisecond of the model, long enough that the timer's tick does not matter.
const UNIT: Duration = Duration::from_millis(100);
const TRIALS: u32 = 10;

struct Row {
    version: Cell<u32>,
    writes: Cell<u32>,
    rng: RefCell<SmallRng>,
}

impl Row {
    async fn hop(&self) {
        let delay: f64 = Normal::new(10.0, 2.0).unwrap().sample(&mut self.rng.borrow_mut());
        tokio::time::sleep(UNIT.mul_f64(delay.abs())).await;
    }

    #[retry(tries = "unlimited", base = UNIT * base, max_wait = UNIT * 2_000, jitter = jitter)]
    async fn update(self: Rc<Self>, jitter: Jitter, base: u32) -> Option<()> {
        self.hop().await;
        let read = self.version.get();
        self.hop().await;
        self.hop().await;
        self.writes.set(self.writes.get() + 1);
        let won = (read == self.version.get()).then(|| self.version.set(read + 1));
        self.hop().await;
        won
    }
}

#[tokio::test(start_paused = true)]
async fn write_counts_are_within_five_percent_of_the_simulator() {
    for (jitter, base, expected) in [
        (Jitter::None, 10, 1_851),
        (Jitter::Equal, 10, 813),
        (Jitter::Full, 10, 795),
        (Jitter::Decorrelated, 5, 999),
        (Jitter::Spread, 10, 814),
    ] {
        let row = Rc::new(Row {
            version: 0.into(),
            writes: 0.into(),
            rng: support::random::seeded(9).into(),
        });
        for trial in 0..TRIALS {
            let (local, mut clients) = (LocalSet::new(), JoinSet::new());
            for client in 0..100 {
                let scope = Scope::new().seed((trial * 100 + client).into()).keep_waits();
                clients.spawn_local_on(scope.run(row.clone().update(jitter, base)), &local);
            }
            local.run_until(clients.join_all()).await;
        }
        let writes = row.writes.get() / TRIALS;
        println!("{jitter:?}: {writes} writes");
        assert_eq!(row.version.get(), 100 * TRIALS);
        assert!(
            writes.abs_diff(expected) <= expected / 20,
            "{jitter:?}: {writes} writes, not {expected}"
        );
    }
}
