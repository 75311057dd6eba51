//! Counts allocations.

use std::time::Duration;

use allocation_counter::AllocationInfo;

/// What this thread allocates while `work` runs on the paused clock.
pub fn measure(work: impl Future<Output = ()>) -> AllocationInfo {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build()
        .unwrap();
    // The runtime allocates when it first parks.
    runtime.block_on(async { tokio::time::sleep(Duration::from_millis(1)).await });
    let mut work = std::pin::pin!(work);
    allocation_counter::measure(|| runtime.block_on(&mut work))
}
