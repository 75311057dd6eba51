//! `io::Error`, by its kind.

use std::io::{Error, ErrorKind};

use super::chain::{Link, downcast};
use crate::Verdict;

pub(super) fn judge(link: &Link, _: Option<Verdict>) -> Option<Verdict> {
    match downcast::<Error>(link)?.kind() {
        ErrorKind::BrokenPipe
        | ErrorKind::ConnectionAborted
        | ErrorKind::ConnectionRefused
        | ErrorKind::ConnectionReset
        | ErrorKind::HostUnreachable
        | ErrorKind::Interrupted
        | ErrorKind::NetworkDown
        | ErrorKind::NetworkUnreachable
        | ErrorKind::NotConnected
        | ErrorKind::TimedOut
        | ErrorKind::UnexpectedEof
        // How a socket's read or write timeout shows on Unix.
        | ErrorKind::WouldBlock => Some(Verdict::Retry),
        // Only a wrapper.
        ErrorKind::Other => None,
        _ => Some(Verdict::Stop),
    }
}
