//! Macros that differ by build. One whose feature is off is an error that names it.

// A `macro_export` that comes out of a macro cannot be named by a path, so these are spelt out.

/// The timer of a function that names none.
#[cfg(any(
    all(feature = "tokio", not(all(target_family = "wasm", target_os = "unknown"))),
    all(feature = "wasm", target_family = "wasm", target_os = "unknown")
))]
#[doc(hidden)]
#[macro_export]
macro_rules! __default_timer {
    () => {
        $crate::__private::Host
    };
}

#[cfg(not(any(
    all(feature = "tokio", not(all(target_family = "wasm", target_os = "unknown"))),
    all(feature = "wasm", target_family = "wasm", target_os = "unknown")
)))]
#[doc(hidden)]
#[macro_export]
macro_rules! __default_timer {
    () => {
        ::core::compile_error!(
            "no default timer is compiled in: add `timer = …` with a `retry_core::Timer`, \
             or turn on retry-core's `tokio` feature (`wasm` on wasm32-unknown-unknown)"
        )
    };
}

/// The timer of a `blocking` function that names none.
#[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
#[doc(hidden)]
#[macro_export]
macro_rules! __thread_timer {
    () => {
        $crate::__private::Thread
    };
}

#[cfg(not(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))))]
#[doc(hidden)]
#[macro_export]
macro_rules! __thread_timer {
    () => {
        ::core::compile_error!(
            "`blocking` has no thread to put to sleep: add `timer = …` with a `retry_core::Timer`, \
             or turn on retry-core's `std` feature on a target with threads"
        )
    };
}

/// Wraps a call with a key that needs a thread-local, a lock or the default clock.
#[cfg(any(
    feature = "wasm",
    all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))
))]
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_std {
    ($key:literal, $call:tt) => {
        $call
    };
}

#[cfg(not(any(
    feature = "wasm",
    all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))
)))]
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_std {
    ($key:literal, $call:tt) => {
        ::core::compile_error!(::core::concat!(
            "`",
            $key,
            "` needs retry-core's `std` feature (`wasm` on wasm32-unknown-unknown): \
             turn it on, or remove the key"
        ))
    };
}

/// A debug build copies a future to the stack each time that it is moved, and `.await` moves it
/// twice. Pinning first prevents that, for the room of a pointer.
#[cfg(debug_assertions)]
#[doc(hidden)]
#[macro_export]
macro_rules! __in_place {
    ($($future:tt)*) => { ::core::pin::pin!($($future)*) };
}

#[cfg(not(debug_assertions))]
#[doc(hidden)]
#[macro_export]
macro_rules! __in_place {
    ($($future:tt)*) => { $($future)* };
}
