//! The examples of the manual's page on platforms run as this crate's doctests.

#![cfg(doctest)]

#[doc = include_str!("../../../../docs/platforms.md")]
struct Manual;
