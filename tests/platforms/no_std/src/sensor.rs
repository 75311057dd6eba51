use core::future::{Ready, ready};
use core::time::Duration;

use retry_core::{Budget, Timer, retry};

/// Stands for your hardware's own API.
pub trait Hardware {
    fn uptime(&self) -> Duration;
    fn delay(&self, wait: Duration);
    fn serial_number(&self) -> u64;
    fn read_sensor(&self) -> Option<u16>;
}

pub struct Board<'a, H>(pub &'a H);

impl<H: Hardware> Timer for Board<'_, H> {
    type Instant = Duration;
    type Sleep = Ready<()>;

    fn now(&self) -> Duration {
        self.0.uptime()
    }

    fn sleep(&self, wait: Duration) -> Ready<()> {
        self.0.delay(wait);
        ready(())
    }

    fn seed(&self) -> u64 {
        self.0.serial_number()
    }
}

pub static BUDGET: Budget = Budget::new(0.1, 20);

#[retry(blocking, timer = board, tries = 5, base_ms = 10, max_elapsed_ms = 60, budget = &BUDGET)]
pub fn read(board: &Board<'_, impl Hardware>) -> Option<u16> {
    board.0.read_sensor()
}
