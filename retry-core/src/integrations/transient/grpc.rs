//! The two ways in which a gRPC server asks for a wait.

use core::time::Duration;
use std::vec::Vec;

use prost::Message;

use crate::Verdict;

pub(super) const PUSHBACK: &str = "grpc-retry-pushback-ms";

/// From the value of [`PUSHBACK`], or else from the status's details.
pub(super) fn hint(pushback: Option<&[u8]>, details: &[u8]) -> Option<Verdict> {
    match pushback {
        // In gRPC, a negative or malformed pushback means "do not retry".
        Some(value) => Some(milliseconds(value).map_or(Verdict::Stop, Verdict::After)),
        None => retry_delay(details).map(Verdict::After),
    }
}

fn milliseconds(value: &[u8]) -> Option<Duration> {
    core::str::from_utf8(value).ok()?.parse().ok().map(Duration::from_millis)
}

/// The part of `google.rpc.Status` that is needed.
#[derive(Message)]
struct Status {
    #[prost(message, repeated, tag = "3")]
    details: Vec<prost_types::Any>,
}

/// `google.rpc.RetryInfo`.
#[derive(Message)]
struct RetryInfo {
    #[prost(message, optional, tag = "1")]
    retry_delay: Option<prost_types::Duration>,
}

/// tonic-types would do this, but it needs one version of tonic, and overflows on the most negative
/// delay.
fn retry_delay(details: &[u8]) -> Option<Duration> {
    let details = Status::decode(details).ok()?.details;
    let info = details.iter().find(|any| any.type_url.ends_with("/google.rpc.RetryInfo"))?;
    let delay = RetryInfo::decode(&*info.value).ok()?.retry_delay.unwrap_or_default();
    let seconds = Duration::from_secs(delay.seconds.try_into().ok()?);
    Some(seconds.saturating_add(Duration::from_nanos(delay.nanos.try_into().ok()?)))
}
