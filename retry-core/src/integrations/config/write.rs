//! Serialises a policy.

use core::time::Duration;
use std::string::{String, ToString};
use std::vec::Vec;

use serde::ser::{Error, Serialize, Serializer};

use super::{BACKOFFS, JITTERS, UNLIMITED};
use crate::Policy;
use crate::engine::Field;
use crate::engine::Randomness;
use crate::time::nanos::{NEVER, Nanos};

enum Value {
    Whole(u32),
    Number(f64),
    Text(String),
}

impl Value {
    fn duration(duration: Nanos) -> Self {
        Self::Text(humantime::format_duration(Duration::from_nanos(duration)).to_string())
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
        let if_set = |field, value| self.is_set(field).then_some(value);
        let limit = |limit| (limit != NEVER).then(|| Value::duration(limit));
        let tries = if self.unlimited {
            Value::Text(UNLIMITED.into())
        } else {
            Value::Whole(self.retries + 1)
        };
        let backoff = Value::name(&self.backoff, BACKOFFS).ok_or_else(|| {
            Error::custom("`backoff` is a custom function, which cannot be serialised")
        })?;
        let (jitter_key, jitter) = match self.jitter {
            Randomness::AddMs(ms) => ("jitter_ms", Some(Value::Whole(ms))),
            Randomness::Named(jitter) => ("jitter", Value::name(&jitter, JITTERS)),
        };
        let fields = [
            ("tries", if_set(Field::Tries, tries)),
            ("backoff", if_set(Field::Backoff, backoff)),
            // `max_wait` wins over `base`, but a file in which it has to is refused.
            ("base", if_set(Field::Base, Value::duration(self.base.min(self.max_wait)))),
            ("factor", if_set(Field::Factor, Value::Number(self.factor))),
            ("max_wait", if_set(Field::MaxWait, Value::duration(self.max_wait))),
            ("max_hint", if_set(Field::MaxHint, Value::duration(self.longest_hint()))),
            (jitter_key, jitter.filter(|_| self.is_set(Field::Jitter))),
            ("max_elapsed", limit(self.max_elapsed)),
            ("reset_after", limit(self.reset_after)),
        ];
        // Some formats need the length first.
        let set: Vec<_> =
            fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
        serializer.collect_map(set)
    }
}
