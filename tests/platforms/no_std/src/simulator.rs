//! A board whose time is simulated, so that tests can assert on it exactly.

use core::cell::Cell;
use core::pin::{Pin, pin};
use core::task::{Context, Poll, Waker};
use core::time::Duration;

use crate::sensor::Hardware;

pub struct Simulator {
    serial_number: u64,
    failures_left: Cell<u32>,
    uptime: Cell<Duration>,
}

impl Simulator {
    pub fn new(serial_number: u64, failures: u32) -> Self {
        Self { serial_number, failures_left: Cell::new(failures), uptime: Cell::default() }
    }

    /// Whether this attempt succeeds.
    pub fn attempt(&self) -> bool {
        self.failures_left.replace(self.failures_left.get().saturating_sub(1)) == 0
    }
}

impl Hardware for Simulator {
    fn uptime(&self) -> Duration {
        self.uptime.get()
    }

    fn delay(&self, wait: Duration) {
        self.uptime.set(self.uptime.get() + wait);
    }

    fn serial_number(&self) -> u64 {
        self.serial_number
    }

    fn read_sensor(&self) -> Option<u16> {
        self.attempt().then_some(21)
    }
}

/// A timer whose sleep does not block.
pub struct Ticker<'a>(pub &'a Simulator);

impl<'a> retry_core::Timer for Ticker<'a> {
    type Instant = Duration;
    type Sleep = Sleep<'a>;

    fn now(&self) -> Duration {
        self.0.uptime()
    }

    fn sleep(&self, wait: Duration) -> Sleep<'a> {
        Sleep { board: self.0, until: self.0.uptime() + wait }
    }

    fn seed(&self) -> u64 {
        self.0.serial_number
    }
}

/// Each poll that finds it pending lets a millisecond pass.
pub struct Sleep<'a> {
    board: &'a Simulator,
    until: Duration,
}

impl Future for Sleep<'_> {
    type Output = ();

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        if self.board.uptime() >= self.until {
            return Poll::Ready(());
        }
        self.board.delay(Duration::from_millis(1));
        cx.waker().wake_by_ref();
        Poll::Pending
    }
}

/// The executor.
pub fn run<F: Future>(future: F) -> F::Output {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}
