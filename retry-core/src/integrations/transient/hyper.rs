//! The HTTP connection under reqwest and tonic, which often ends with no `io::Error` to show.

use super::chain::{Link, downcast};
use crate::Verdict;

pub(super) fn judge(link: &Link, of_causes: Option<Verdict>) -> Option<Verdict> {
    let error = downcast::<hyper::Error>(link)?;
    if error.is_parse() || error.is_user() {
        return None;
    }
    // What is left is a connection that closed or an HTTP/2 stream that was reset, unless the
    // cause is malformed data.
    Some(of_causes.unwrap_or(Verdict::Retry))
}
