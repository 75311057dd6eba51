//! The HTTP connection under reqwest and tonic, which often ends with no `io::Error` to show.

use std::string::ToString;

use h2::Reason;

use super::chain::{Link, downcast};
use crate::Verdict;

pub(super) fn judge(link: &Link, of_causes: Option<Verdict>) -> Option<Verdict> {
    if let Some(error) = downcast::<h2::Error>(link) {
        return judge_http2(error);
    }
    let error = downcast::<hyper::Error>(link)?;
    if error.is_parse() || error.is_user() {
        return None;
    }
    // What is left is a connection that closed, unless the cause says otherwise.
    Some(of_causes.unwrap_or(Verdict::Retry))
}

fn judge_http2(error: &h2::Error) -> Option<Verdict> {
    Some(match error.reason()? {
        Reason::HTTP_1_1_REQUIRED | Reason::INADEQUATE_SECURITY => Verdict::Stop,
        // How the reply of an HTTP/1 server reads as a frame.
        Reason::FRAME_SIZE_ERROR => Verdict::Stop,
        // Our side refused the response, as malformed or for the size of its headers.
        Reason::PROTOCOL_ERROR | Reason::COMPRESSION_ERROR if error.is_library() => Verdict::Stop,
        Reason::ENHANCE_YOUR_CALM if blames_header_size(error) => Verdict::Stop,
        Reason::ENHANCE_YOUR_CALM => Verdict::BUSY,
        _ => Verdict::Retry,
    })
}

/// What h2 puts in its GOAWAY, on either side, when headers are far over the limit.
fn blames_header_size(error: &h2::Error) -> bool {
    let text = error.to_string();
    text.contains("header_list_way_too_large") || text.contains("too_many_continuations")
}
