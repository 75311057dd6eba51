use retry_core::Policy;

struct Status;

fn main() {
    Policy::new().run_blocking(|| Status);
}
