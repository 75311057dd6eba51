//! Errors that a client has already put down to its connection.

use std::io::{Error, ErrorKind};

use super::chain::{Link, downcast, links};
use crate::Verdict;

/// Retries unless a cause rules it out, since a failed DNS lookup has a kind that stable Rust cannot
/// name. rustls reports a bad certificate as `InvalidData`.
pub(super) fn verdict(error: &Link) -> Verdict {
    let lasting = links(error).filter_map(downcast::<Error>).any(|error| {
        matches!(
            error.kind(),
            ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::PermissionDenied
        )
    });
    Verdict::from(!lasting)
}
