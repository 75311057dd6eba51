//! The HTTP connection under reqwest and tonic, which often ends with no `io::Error` to show.

use core::error::Error;

use super::chain::{Link, downcast, recognise};
use crate::Verdict;

pub(super) fn judge(link: &Link) -> Option<Verdict> {
    let error = downcast::<hyper::Error>(link)?;
    if error.is_parse() || error.is_user() {
        return None;
    }
    // What is left is a connection that closed or an HTTP/2 stream that was reset, unless the
    // cause is malformed data.
    Some(error.source().and_then(recognise).unwrap_or(Verdict::Retry))
}
