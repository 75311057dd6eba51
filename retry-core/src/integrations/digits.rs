//! The number in a header that asks for a wait.

/// Digits only, so no sign. Too many of them still ask for a very long wait.
pub(crate) fn saturating_number(text: &str) -> Option<u64> {
    let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| text.parse().unwrap_or(u64::MAX))
}
