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
    ("max_hint", |policy, value| Ok(policy.max_hint(value.duration("max_hint")?))),
    ("max_hint_ms", |policy, value| Ok(policy.max_hint_ms(value.millis()?))),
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
        let mut given = Given(Vec::new());
        while let Some(Key(key, set)) = map.next_key()? {
            let apply = |value: &Scalar| {
                Ok((set(policy, value)?, Entry { key, is_bare_zero: value.is("0") }))
            };
            if let Some((changed, entry)) = map.next_value_seed(ValueOf { key, apply })? {
                given.add(entry).map_err(Error::custom)?;
                policy = changed;
            }
        }
        given.check(&policy).map_err(Error::custom)?;
        Ok(policy)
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
            "timeout" | "deadline" | "budget" | "throttle" | "breaker" | "hedge" => {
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

#[derive(Clone, Copy)]
struct Entry {
    key: &'static str,
    is_bare_zero: bool,
}

/// The keys that were read, for the checks that look at more than one.
struct Given(Vec<Entry>);

impl Given {
    fn add(&mut self, entry @ Entry { key, .. }: Entry) -> Result<(), String> {
        match self.find(key).map(|earlier| earlier.key) {
            Some(earlier) if earlier == key => return Err(format!("`{key}` is given twice")),
            Some(twin) => return Err(format!("`{twin}` and `{key}` are both given; keep one")),
            None => self.0.push(entry),
        }
        Ok(())
    }

    fn check(&self, policy: &Policy) -> Result<(), String> {
        // Other libraries read 0 as "no limit". Here it would retry with no wait, or not at all.
        let limits = [
            self.find("max_wait").filter(|_| policy.base != 0),
            self.find("max_hint"),
            self.find("max_elapsed"),
        ];
        if let Some(Entry { key, .. }) =
            limits.into_iter().flatten().find(|limit| limit.is_bare_zero)
        {
            let twin = key.trim_end_matches("_ms");
            return Err(format!(
                "`{key}` of 0 does not mean no limit; leave it out, or for a limit of zero write `{twin}` as \"0s\""
            ));
        }
        match (self.find("base"), self.find("max_wait")) {
            (Some(base), Some(max_wait)) if policy.base > policy.max_wait => {
                let [first, cap] = [policy.base, policy.max_wait].map(Duration::from_nanos);
                Err(format!("`{}` ({first:?}) is over `{}` ({cap:?})", base.key, max_wait.key))
            }
            _ => Ok(()),
        }
    }

    /// The entry of `key` or of its twin.
    fn find(&self, key: &str) -> Option<Entry> {
        let stem = key.trim_end_matches("_ms");
        self.0.iter().copied().find(|entry| entry.key.trim_end_matches("_ms") == stem)
    }
}
