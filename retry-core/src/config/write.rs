//! Serialises a policy.

use core::time::Duration;
use std::string::{String, ToString};
use std::vec::Vec;

use serde::ser::{Error, Serialize, Serializer};

use super::{BACKOFFS, JITTERS, UNLIMITED};
use crate::Policy;
use crate::nanos::Packed;
use crate::policy::Tries;
use crate::schedule::Randomness;

enum Value {
    Whole(u32),
    Number(f64),
    Text(String),
}

impl Value {
    fn duration(duration: Packed) -> Self {
        Self::Text(humantime::format_duration(Duration::from_nanos(duration.get())).to_string())
    }

    fn name<T: PartialEq>(value: &T, names: &[(&str, T)]) -> Option<Self> {
        names.iter().find(|(_, named)| named == value).map(|(name, _)| Self::Text((*name).into()))
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Whole(whole) => whole.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
        }
    }
}

/// Writes the keys that were set. A policy with [`Backoff::Custom`](crate::Backoff::Custom) is an error.
impl Serialize for Policy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let custom = || Error::custom("`backoff` is a custom function, which cannot be serialised");
        let backoff = self
            .backoff
            .map(|backoff| Value::name(&backoff, BACKOFFS).ok_or_else(custom))
            .transpose()?;
        let tries = self.tries.map(|tries| match tries {
            Tries::AtMost(tries) => Value::Whole(tries.get()),
            Tries::Unlimited => Value::Text(UNLIMITED.into()),
        });
        // `max_wait` wins over `base`, but a file in which it has to is refused.
        let base = self.base.map(|base| self.max_wait.map_or(base, |max_wait| base.min(max_wait)));
        let jitter = match self.jitter {
            Some(Randomness::AddMs(ms)) => ("jitter_ms", Some(Value::Whole(ms))),
            Some(Randomness::Named(jitter)) => ("jitter", Value::name(&jitter, JITTERS)),
            None => ("jitter", None),
        };
        let fields = [
            ("tries", tries),
            ("backoff", backoff),
            ("base", base.map(Value::duration)),
            ("factor", self.factor.map(|factor| Value::Number(factor.get()))),
            ("max_wait", self.max_wait.map(Value::duration)),
            jitter,
            ("max_elapsed", self.max_elapsed.map(Value::duration)),
            ("reset_after", self.reset_after.map(Value::duration)),
        ];
        // Some formats need the length first.
        let set: Vec<_> =
            fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
        serializer.collect_map(set)
    }
}
