//! Errors that a client has already put down to its connection.

use std::io::{Error, ErrorKind};

use super::chain::{Link, downcast, links};
use crate::Verdict;

/// Retries unless a cause rules it out, since resolvers and connectors bring errors of their own.
/// rustls reports a bad certificate as `InvalidData`.
pub(super) fn verdict(error: &Link) -> Verdict {
    let lasting = links(error).filter_map(downcast::<Error>).any(|error| {
        matches!(
            error.kind(),
            ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::PermissionDenied
        )
    });
    Verdict::from(!lasting)
}
