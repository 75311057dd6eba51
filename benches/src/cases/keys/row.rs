//! One key's functions: a pair for each interface, over the tiny body and the large one.

use crate::filter::slug;
use crate::measure::harness::Case;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interface {
    Plain,
    Attribute,
    Inline,
    Closure,
    Peer,
    BlockingPlain,
    BlockingAttribute,
    BlockingInline,
    BlockingClosure,
    BlockingPeer,
}

pub struct PerBody {
    pub tiny: Case,
    pub large: Case,
}

pub struct Row {
    pub label: &'static str,
    pub cases: Vec<(Interface, PerBody)>,
}

impl Row {
    pub fn get(&self, wanted: Interface) -> Option<&PerBody> {
        self.cases.iter().find(|(interface, _)| *interface == wanted).map(|(_, cases)| cases)
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().flat_map(|(_, PerBody { tiny, large })| [tiny, large])
    }

    /// For a row whose functions must stop before the usual number of tries.
    pub fn giving_up_after(mut self, tries: u32) -> Self {
        for (_, PerBody { tiny, large }) in &mut self.cases {
            (tiny.tries, large.tries) = (tries, tries);
        }
        self
    }
}

pub fn case_name(label: &str, interface: Interface, body: &str) -> String {
    let interface = format!("{interface:?}").replace("Blocking", "blocking ");
    format!("keys/{}/{}/{body}", slug(label), slug(&interface))
}

/// `row!("label", |job, op, attempt| Attribute[keys] { first }, Closure { code }, …)`
///
/// An attribute's function runs the statements `first`, if given, and then the body, and
/// `retrying!` gets the same keys and statements. In `code`,
/// `op` is a closure that calls the body, and `attempt!()` is that call itself. A parameter in
/// parentheses after the names goes to all functions of the row. Not all `code` uses `op`, the
/// imports or a `mut`, hence the `allow`.
macro_rules! row {
    ($label:literal, |$job:ident, $op:ident, $attempt:ident| ($($further:tt)*) $($entries:tt)*) => {
        row!(@entries $label [($job, $($further)*) $op $attempt] $($entries)*)
    };
    ($label:literal, |$job:ident, $op:ident, $attempt:ident| $($entries:tt)*) => {
        row!(@entries $label [($job) $op $attempt] $($entries)*)
    };
    (@entries $label:literal $names:tt
        $($interface:ident $([$($keys:tt)*])? $({ $($code:tt)* })?),* $(,)?
    ) => {
        $crate::cases::keys::Row {
            label: $label,
            cases: [$(row!(@cases $label $interface $names [$($($keys)*)?] { $($($code)*)? })),*]
                .into_iter()
                .flatten()
                .collect(),
        }
    };
    (@cases $label:literal Attribute $($rest:tt)*) => {
        vec![row!(@case $label Attribute $($rest)*), row!(@case $label Inline $($rest)*)]
    };
    (@cases $label:literal BlockingAttribute $($rest:tt)*) => {
        vec![
            row!(@case $label BlockingAttribute $($rest)*),
            row!(@case $label BlockingInline $($rest)*),
        ]
    };
    (@cases $($rest:tt)*) => { vec![row!(@case $($rest)*)] };
    (@case $label:literal $interface:ident $($rest:tt)*) => {{
        let interface = $crate::cases::keys::Interface::$interface;
        let name = |body| $crate::cases::keys::row::case_name($label, interface, body);
        (interface, row!(@$interface name $($rest)*))
    }};

    (@Plain $name:ident [$parameters:tt $op:ident $attempt:ident] [] {}) => {
        row!(@async $name async $parameters $attempt { $attempt!().await })
    };
    (@Attribute $name:ident [$parameters:tt $op:ident $attempt:ident] [$($keys:tt)*] { $($first:tt)* }) => {
        row!(@async $name #[retry_core::retry($($keys)*)] async $parameters $attempt {
            $($first)*
            $attempt!().await
        })
    };
    (@Inline $name:ident [$parameters:tt $op:ident $attempt:ident] [$($keys:tt)*] { $($first:tt)* }) => {
        row!(@async $name async $parameters $attempt {
            retry_core::retrying!($($keys)*, async { $($first)* $attempt!().await }).await
        })
    };
    (@Closure $name:ident [$parameters:tt $op:ident $attempt:ident] [] { $($code:tt)* }) => {
        row!(@async $name #[allow(unused)] async $parameters $attempt {
            use {backon::Retryable as _, tokio::time::Instant};
            let $op = move || $attempt!();
            $($code)*
        })
    };
    (@Peer $($rest:tt)*) => { row!(@Closure $($rest)*) };

    (@BlockingPlain $name:ident [$parameters:tt $op:ident $attempt:ident] [] {}) => {
        row!(@blocking $name $parameters $attempt { $attempt!() })
    };
    (@BlockingAttribute $name:ident [$parameters:tt $op:ident $attempt:ident] [$($keys:tt)*] { $($first:tt)* }) => {
        row!(@blocking $name #[retry_core::retry(blocking, $($keys)*)] $parameters $attempt {
            $($first)*
            $attempt!()
        })
    };
    (@BlockingInline $name:ident [$parameters:tt $op:ident $attempt:ident] [$($keys:tt)*] { $($first:tt)* }) => {
        row!(@blocking $name $parameters $attempt {
            retry_core::retrying!(blocking, $($keys)*, { $($first)* $attempt!() })
        })
    };
    (@BlockingClosure $name:ident [$parameters:tt $op:ident $attempt:ident] [] { $($code:tt)* }) => {
        row!(@blocking $name #[allow(unused)] $parameters $attempt {
            use {backon::BlockingRetryable as _, std::time::Instant};
            let $op = move || $attempt!();
            $($code)*
        })
    };
    (@BlockingPeer $($rest:tt)*) => { row!(@BlockingClosure $($rest)*) };

    (@async $name:ident $($function:tt)*) => {{
        use $crate::{cases::function::function, measure::harness::Case};
        $crate::cases::keys::PerBody {
            tiny: Case::asynchronous($name("tiny"), function!(tiny $($function)*)),
            large: Case::asynchronous($name("4k"), function!(large $($function)*)),
        }
    }};
    (@blocking $name:ident $($function:tt)*) => {{
        use $crate::{cases::function::function, measure::harness::Case};
        $crate::cases::keys::PerBody {
            tiny: Case::blocking($name("tiny"), function!(tiny_blocking $($function)*)),
            large: Case::blocking($name("4k"), function!(large_blocking $($function)*)),
        }
    }};
}

pub(super) use row;
