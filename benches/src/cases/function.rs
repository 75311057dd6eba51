//! Writes a function over one of the bodies, so that contenders differ in their retry code alone.

/// Defines a function and gives a closure that calls it with a `&'static Job`.
///
/// ```text
/// function!(tiny #[retry] async (job) attempt { attempt!().await })
/// function!(large_blocking (job, mut offset: u64 = 0) attempt { attempt!() })
/// ```
///
/// The first word names the body in `job.rs`. The caller names the `&Job` parameter, an optional
/// further parameter with its value, and the macro that calls the body.
macro_rules! function {
    (large $($rest:tt)*) => { function!(@five_arguments large $($rest)*) };
    (large_blocking $($rest:tt)*) => { function!(@five_arguments large_blocking $($rest)*) };
    ($body:ident $($rest:tt)*) => { function!(@define [] $body $($rest)*) };
    (@five_arguments $($rest:tt)*) => {
        function!(
            @define [key: &str = "key", payload: &[u8] = &[0; 64], id: u64 = 7, limit: usize = 64]
            $($rest)*
        )
    };
    (
        @define [$($argument:ident: $type:ty = $value:expr),*]
        $body:ident $(#$attribute:tt)* $($async:ident)?
        ($job:ident $(, $($binding:ident)+: $further_type:ty = $further_value:expr)?)
        $attempt:ident { $($code:tt)* }
    ) => {{
        $(#$attribute)*
        $($async)? fn contender(
            $job: &$crate::job::Job,
            $($argument: $type,)*
            $($($binding)+: $further_type)?
        ) -> $crate::job::Outcome {
            macro_rules! $attempt {
                () => { $crate::job::$body($job, $($argument),*) };
            }
            $($code)*
        }
        |$job: &'static $crate::job::Job| {
            contender($job, $(std::hint::black_box($value),)* $($further_value)?)
        }
    }};
}

pub(crate) use function;
