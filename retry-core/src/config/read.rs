//! Deserialises a policy. Every error names its key.

use core::fmt;
use core::num::NonZeroU32;
use core::time::Duration;
use std::format;
use std::string::String;
use std::vec::Vec;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};

use super::scalar::{Reading, Scalar, ValueOf};
use super::{BACKOFFS, JITTERS, UNLIMITED};
use crate::Policy;

type Setter = fn(Policy, &Scalar) -> Reading<Policy>;

const KEYS: &[(&str, Setter)] = &[
    ("tries", tries),
    ("backoff", |policy, value| Ok(policy.backoff(value.name(BACKOFFS)?))),
    ("base", |policy, value| Ok(policy.base(value.duration("base")?))),
    ("base_ms", |policy, value| Ok(policy.base_ms(value.millis()?))),
    ("factor", factor),
    ("max_wait", |policy, value| Ok(policy.max_wait(value.duration("max_wait")?))),
    ("max_wait_ms", |policy, value| Ok(policy.max_wait_ms(value.millis()?))),
    ("jitter", |policy, value| Ok(policy.jitter(value.name(JITTERS)?))),
    ("jitter_ms", |policy, value| Ok(policy.jitter_ms(value.millis()?))),
    ("max_elapsed", |policy, value| limit(policy, value, "max_elapsed", Policy::max_elapsed)),
    ("max_elapsed_ms", |policy, value| Ok(policy.max_elapsed_ms(value.millis()?))),
    ("reset_after", |policy, value| limit(policy, value, "reset_after", Policy::reset_after)),
    ("reset_after_ms", |policy, value| Ok(policy.reset_after_ms(value.millis()?))),
];

fn tries(policy: Policy, value: &Scalar) -> Reading<Policy> {
    match value.number::<NonZeroU32>() {
        Some(tries) => Ok(policy.tries(tries.get())),
        None if value.is(UNLIMITED) => Ok(policy.unlimited()),
        None => Err(format!(
            "a whole number from 1 (the first attempt counts) to {}, or {UNLIMITED:?}",
            u32::MAX
        )),
    }
}

fn factor(policy: Policy, value: &Scalar) -> Reading<Policy> {
    let factor = value.number().filter(|factor| (1.0..f64::INFINITY).contains(factor));
    Ok(policy.factor(factor.ok_or("a number of at least 1, such as 1.5")?))
}

fn limit(
    policy: Policy,
    value: &Scalar,
    key: &str,
    set: fn(Policy, Duration) -> Policy,
) -> Reading<Policy> {
    if value.is("none") { Ok(policy) } else { Ok(set(policy, value.duration(key)?)) }
}

/// Reads a map of the attribute's schedule keys, from any self-describing format.
impl<'de> Deserialize<'de> for Policy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Keys)
    }
}

struct Keys;

impl<'de> Visitor<'de> for Keys {
    type Value = Policy;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a retry policy: a map of keys such as `tries` and `base_ms`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Policy, A::Error> {
        let mut policy = Policy::new();
        let (mut given, mut bare_zeros) = (Given(Vec::new()), Given(Vec::new()));
        while let Some(Key(key, set)) = map.next_key()? {
            let apply = |value: &Scalar| Ok((set(policy, value)?, value.is("0")));
            let Some((changed, is_bare_zero)) = map.next_value_seed(ValueOf { key, apply })? else {
                continue;
            };
            given.add(key).map_err(Error::custom)?;
            policy = changed;
            if is_bare_zero {
                bare_zeros.0.push(key);
            }
        }
        // Other libraries read 0 as "no limit". Here it would retry with no wait, or not at all.
        let zero_cap = bare_zeros.spelling_of("max_wait").filter(|_| policy.base != 0);
        if let Some(key) = zero_cap.or(bare_zeros.spelling_of("max_elapsed")) {
            let twin = key.trim_end_matches("_ms");
            return Err(Error::custom(format!(
                "`{key}` of 0 does not mean no limit; leave it out, or for a limit of zero write `{twin}` as \"0s\""
            )));
        }
        match (given.spelling_of("base"), given.spelling_of("max_wait")) {
            (Some(base), Some(max_wait)) if policy.base > policy.max_wait => {
                let (first, cap) =
                    (Duration::from_nanos(policy.base), Duration::from_nanos(policy.max_wait));
                Err(Error::custom(format!("`{base}` ({first:?}) is over `{max_wait}` ({cap:?})")))
            }
            _ => Ok(policy),
        }
    }
}

struct Key(&'static str, Setter);

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = String::deserialize(deserializer)?;
        // `max-wait`, `maxWait` and `MAX_WAIT` are all `max_wait`.
        let letters = |key: &str| key.trim().replace(['_', '-'], "").to_lowercase();
        let wanted = letters(&written);
        if let Some(&(key, set)) = KEYS.iter().find(|(key, _)| letters(key) == wanted) {
            return Ok(Self(key, set));
        }
        let advice = match wanted.trim_end_matches("ms") {
            "retries" | "maxretries" => "use `tries`, which counts the first attempt too".into(),
            "timeout" | "deadline" | "budget" => {
                "it is not part of a retry policy, and needs a setting of its own".into()
            }
            _ => format!(
                "a retry policy has {}",
                KEYS.iter().map(|(key, _)| *key).collect::<Vec<_>>().join(", ")
            ),
        };
        Err(Error::custom(format!("unknown key `{}`; {advice}", written.escape_debug())))
    }
}

/// Keys that were read.
struct Given(Vec<&'static str>);

impl Given {
    fn add(&mut self, key: &'static str) -> Result<(), String> {
        match self.spelling_of(key) {
            Some(earlier) if earlier == key => return Err(format!("`{key}` is given twice")),
            Some(twin) => return Err(format!("`{twin}` and `{key}` are both given; keep one")),
            None => self.0.push(key),
        }
        Ok(())
    }

    /// `key` or its twin, whichever was given.
    fn spelling_of(&self, key: &str) -> Option<&'static str> {
        self.0
            .iter()
            .copied()
            .find(|given| given.trim_end_matches("_ms") == key.trim_end_matches("_ms"))
    }
}
