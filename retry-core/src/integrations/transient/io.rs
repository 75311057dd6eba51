//! `io::Error`, by its kind or the system's code.

use std::io::{Error, ErrorKind};
use std::string::ToString;

use super::chain::{Link, downcast};
use crate::Verdict;

/// The host is down, the network dropped the connection, or buffers or descriptors ran out. These
/// have no `ErrorKind`.
#[cfg(unix)]
const PASSING_CODES: &[i32] =
    &[libc::EHOSTDOWN, libc::ENETRESET, libc::ENOBUFS, libc::EMFILE, libc::ENFILE];
/// Winsock's `WSAEHOSTDOWN`, `WSAENETRESET`, `WSAENOBUFS` and `WSAEMFILE`.
#[cfg(windows)]
const PASSING_CODES: &[i32] = &[10064, 10052, 10055, 10024];
#[cfg(not(any(unix, windows)))]
const PASSING_CODES: &[i32] = &[];

pub(super) fn judge(link: &Link, _: Option<Verdict>) -> Option<Verdict> {
    let error = downcast::<Error>(link)?;
    match error.kind() {
        // No local port is free, or the interface is not up yet.
        ErrorKind::AddrNotAvailable
        | ErrorKind::BrokenPipe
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
        _ if is_failed_lookup(error) => Some(Verdict::Retry),
        _ if error.raw_os_error().is_some_and(|code| PASSING_CODES.contains(&code)) => {
            Some(Verdict::Retry)
        }
        // Only a wrapper.
        ErrorKind::Other => None,
        _ => Some(Verdict::Stop),
    }
}

/// It has no stable kind. On Unix it has no code either, only the standard library's text.
pub(super) fn is_failed_lookup(error: &Error) -> bool {
    match error.raw_os_error() {
        // `WSAHOST_NOT_FOUND`, `WSATRY_AGAIN`, `WSANO_RECOVERY` and `WSANO_DATA`.
        Some(code) => cfg!(windows) && matches!(code, 11001..=11004),
        None => error.to_string().starts_with("failed to lookup address information"),
    }
}
