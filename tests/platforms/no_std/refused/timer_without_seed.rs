// implement the missing item: `fn seed(&self) -> u64

use core::future::{Ready, ready};
use core::time::Duration;

struct Board;

impl retry_core::Timer for Board {
    type Instant = Duration;
    type Sleep = Ready<()>;

    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn sleep(&self, _: Duration) -> Ready<()> {
        ready(())
    }
}

fn main() {}
