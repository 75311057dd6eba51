//! One value of a config file, and its reading as a number, a name or a duration.

use core::fmt;
use core::time::Duration;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, Unexpected, Visitor};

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
        if self.is("0") {
            return Ok(Duration::ZERO);
        }
        sum_of_terms(&self.0).ok_or_else(|| {
            format!("a duration with its unit, such as \"250ms\" or \"1.5s\" (or use `{key}_ms`)")
        })
    }
}

/// Gives humantime one number and its unit at a time. Given more, it reads "1 30s" as 130 s, and
/// can panic when the sum overflows.
fn sum_of_terms(mut text: &str) -> Option<Duration> {
    let mut sum = Duration::ZERO;
    loop {
        let (number, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let (unit, rest) = rest.split_at(rest.find(char::is_numeric).unwrap_or(rest.len()));
        let unit = match unit.trim() {
            "millisecond" | "milliseconds" => "ms",
            "microsecond" | "microseconds" => "us",
            "nanosecond" | "nanoseconds" => "ns",
            unit => unit,
        };
        sum = sum.checked_add(humantime::parse_duration(&format!("{number} {unit}")).ok()?)?;
        if rest.is_empty() {
            return Some(sum);
        }
        text = rest;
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

impl<'de, T, F: FnOnce(&Scalar) -> Reading<T>> Visitor<'de> for ValueOf<F> {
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

    fn visit_none<E: de::Error>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    /// With `arbitrary_precision`, which any crate in the build may turn on, serde_json hands over
    /// a fraction as a map of one entry.
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        if map.next_key::<String>()?.as_deref() != Some("$serde_json::private::Number") {
            return Err(de::Error::invalid_type(Unexpected::Map, &self));
        }
        self.visit_f64(map.next_value::<String>()?.parse().map_err(de::Error::custom)?)
    }
}
