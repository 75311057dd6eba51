//! One value of a config file, and its reading as a number, a name or a duration.

use core::fmt;
use core::time::Duration;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

/// A value as trimmed, lower-case text. Environment variables are text throughout, and this way
/// `5` and `"5"` are read alike.
pub(super) struct Scalar(String);

/// Says what was expected instead.
pub(super) type Reading<T> = Result<T, String>;

impl Scalar {
    pub(super) fn is(&self, word: &str) -> bool {
        self.0 == word
    }

    pub(super) fn number<T: core::str::FromStr>(&self) -> Option<T> {
        self.0.parse().ok()
    }

    pub(super) fn name<T: Copy>(&self, names: &[(&str, T)]) -> Reading<T> {
        let found = names.iter().find(|(name, _)| self.is(name)).map(|(_, value)| *value);
        found.ok_or_else(|| {
            format!("one of {}", names.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", "))
        })
    }

    pub(super) fn millis(&self) -> Reading<u64> {
        self.number().ok_or_else(|| "a whole number of milliseconds, with no unit".into())
    }

    pub(super) fn duration(&self, key: &str) -> Reading<Duration> {
        humantime::parse_duration(&self.0).map_err(|_| {
            format!("a duration with its unit, such as \"250ms\" or \"1.5s\" (or use `{key}_ms`)")
        })
    }
}

/// Reads the value of `key` and hands it to `apply`, there and then, so that an error has its line.
/// A null gives `None`.
pub(super) struct ValueOf<F> {
    pub(super) key: &'static str,
    pub(super) apply: F,
}

impl<'de, T, F: FnOnce(&Scalar) -> Reading<T>> DeserializeSeed<'de> for ValueOf<F> {
    type Value = Option<T>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<T, F: FnOnce(&Scalar) -> Reading<T>> Visitor<'_> for ValueOf<F> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a number or text for `{}`", self.key)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        let refuse =
            |expected| E::custom(format!("`{}` must be {expected}, not {text:?}", self.key));
        (self.apply)(&Scalar(text.trim().to_lowercase())).map(Some).map_err(refuse)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Self::Value, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self::Value, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Self::Value, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self::Value, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
        Ok(None)
    }
}
