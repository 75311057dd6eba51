//! Firmware that retries with its own timer.

#![no_std]

#[cfg(feature = "link-alloc")]
extern crate alloc;

pub mod radio;
pub mod seeded;
pub mod sensor;
pub mod simulator;

#[cfg(feature = "panic-handler")]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

/// Instantiates the generic functions, so that the final artifact has their code.
pub fn report(board: &simulator::Simulator) -> Option<u32> {
    let reading = sensor::read(&sensor::Board(board))?;
    let reading = radio::calibrate(board, reading)?;
    simulator::run(radio::send(board, &sensor::BUDGET, reading.into())).ok()
}
