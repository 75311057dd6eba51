//! Time and chance, and which provider this build has for them.

mod clock;
mod custom;
pub(crate) mod nanos;
pub(crate) mod random;
mod sleep;
mod timer;

pub use self::clock::{AsyncClock, BlockingClock, Clock};
pub use self::custom::{lasting_timer, timer};
pub use self::timer::Timer;

/// Compiles each item only where the host has a clock and entropy. On `wasm32-unknown-unknown`
/// those of `std` panic, so there it takes the `wasm` feature.
macro_rules! with_host {
    ($($item:item)*) => {$(
        #[cfg(any(
            feature = "wasm",
            all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))
        ))]
        $item
    )*};
}

/// The opposite of [`with_host`].
macro_rules! without_host {
    ($($item:item)*) => {$(
        #[cfg(not(any(
            feature = "wasm",
            all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))
        )))]
        $item
    )*};
}

pub(crate) use {with_host, without_host};

#[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
mod native;
#[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
pub use self::native::{HostInstant, Thread};

#[cfg(all(feature = "tokio", not(all(target_family = "wasm", target_os = "unknown"))))]
mod tokio;

#[cfg(all(feature = "wasm", target_family = "wasm", target_os = "unknown"))]
mod web;
#[cfg(all(feature = "wasm", target_family = "wasm", target_os = "unknown"))]
pub use self::web::HostInstant;

#[cfg(any(
    feature = "wasm",
    all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))
))]
mod host;
with_host! {
    pub use self::host::Host;
}
