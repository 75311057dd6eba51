//! The basic patterns, on a job that fails twice.

use std::time::Instant;

use retry_core::retry;

struct Job {
    started: Instant,
    calls: u32,
    failures: u32,
}

impl Job {
    fn failing(failures: u32) -> Self {
        Self { started: Instant::now(), calls: 0, failures }
    }

    fn run(&mut self) -> Result<&'static str, String> {
        self.calls += 1;
        println!("  attempt {} at {} ms", self.calls, self.started.elapsed().as_millis());
        if self.calls > self.failures { Ok("done") } else { Err(format!("failure {}", self.calls)) }
    }
}

#[retry(tries = 3, backoff = "fixed", base_ms = 5, keep(job))]
async fn fixed(job: &mut Job) -> Result<&'static str, String> {
    job.run()
}

#[retry(
    tries = 4,
    backoff = "exp",
    base_ms = 3,
    jitter_ms = 2,
    on_retry = |error, retry| println!("    {error}, waiting {:?}", retry.wait),
    keep(job),
)]
async fn growing(job: &mut Job) -> Result<&'static str, String> {
    job.run()
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    println!("3 tries, 5 ms apart:");
    println!("  {:?}", fixed(&mut Job::failing(2)).await);

    println!("4 tries, with waits of 3, 6 and 12 ms plus 0 to 2 ms:");
    println!("  {:?}", growing(&mut Job::failing(2)).await);

    println!("The same on a job that keeps failing gives its last error:");
    println!("  {:?}", growing(&mut Job::failing(u32::MAX)).await);
}
