//! The `progress` key.

#![allow(missing_docs, missing_debug_implementations, reason = "public for expansions only")]

/// The highest value that a call has reached.
pub struct Progress<T>(T);

impl<T> Progress<T> {
    #[inline]
    pub fn new(start: T) -> Self {
        Self(start)
    }

    /// Whether `value` is a new highest. Regaining lost ground is not, or a call that is cut at the
    /// same place each time would never end.
    #[inline]
    pub fn advanced_to(&mut self, value: T) -> bool
    where
        T: PartialOrd,
    {
        let advanced = value > self.0;
        if advanced {
            self.0 = value;
        }
        advanced
    }
}
