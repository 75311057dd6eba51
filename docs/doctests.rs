//! Compiles and runs the examples in the manual. Those of `platforms.md` run in `tests/platforms`.

#![cfg(doctest)]

macro_rules! pages {
    ($($(#[$only:meta])? $name:ident: $path:literal,)*) => {
        $($(#[$only])? #[doc = include_str!($path)] mod $name {})*
    };
}

pages! {
    readme: "../README.md",
    #[cfg(feature = "serde")]
    config: "config.md",
    guide: "guide.md",
    migrating: "migrating.md",
    outages: "outages.md",
    #[cfg(feature = "test-util")]
    recipes: "recipes.md",
    #[cfg(feature = "stream")]
    streams: "streams.md",
    #[cfg(feature = "test-util")]
    testing: "testing.md",
    #[cfg(all(feature = "http", feature = "grpc", feature = "database"))]
    transient: "transient.md",
}
