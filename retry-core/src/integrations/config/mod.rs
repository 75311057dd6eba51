//! `Policy` in config files: format version 1, whose samples are in `tests/config/v1`.

mod read;
mod scalar;
mod write;

use crate::{Backoff, Jitter};

/// The first spelling of each is the one that is written.
const BACKOFFS: &[(&str, Backoff)] = &[
    ("fixed", Backoff::Fixed),
    ("linear", Backoff::Linear),
    ("exp", Backoff::Exp),
    ("fib", Backoff::Fib),
    ("constant", Backoff::Fixed),
    ("exponential", Backoff::Exp),
    ("fibonacci", Backoff::Fib),
];

const JITTERS: &[(&str, Jitter)] = &[
    ("spread", Jitter::Spread),
    ("full", Jitter::Full),
    ("equal", Jitter::Equal),
    ("decorrelated", Jitter::Decorrelated),
    ("none", Jitter::None),
];

const UNLIMITED: &str = "unlimited";
