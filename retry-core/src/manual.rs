//! The manual. Begin with [`guide`].

/// A module for each page of `docs/`. The first definition of a link wins, so those in front lead
/// the pages' links to modules.
macro_rules! pages {
    ($($page:ident)*) => {
        pages!(@each [$($page)*] $($page)*);
    };
    (@each $all:tt $($page:ident)*) => {
        $(pages!(@one $page $all);)*
    };
    (@one $page:ident [$($link:ident)*]) => {
        #[doc = concat!(
            $("[", stringify!($link), ".md]: mod@crate::manual::", stringify!($link), "\n",)*
            "\n",
            page!($page),
        )]
        pub mod $page {}
    };
}

/// The link to `docs/` gets the pages into a package.
#[cfg(not(windows))]
macro_rules! page {
    ($page:ident) => {
        include_str!(concat!("../docs/", stringify!($page), ".md"))
    };
}

/// Here git makes no links.
#[cfg(windows)]
macro_rules! page {
    ($page:ident) => {
        include_str!(concat!("../../docs/", stringify!($page), ".md"))
    };
}

pages!(guide keys recipes transient outages streams config events testing platforms expansion migrating performance);
