//! The keys, and what to tell someone who writes another.

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Schedule(Field),
    Progress,
    Clone,
    Keep,
    When,
    WhenOk,
    Cancel,
    OnRetry,
    OnTimeout,
    GiveUp,
    Attempt,
    Shared(Sharer),
    ShareTries,
    Log,
    LogError,
    Name,
    Blocking,
    Timer,
    Crate,
}

/// The keys whose values are evaluated once, before the first attempt.
#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Policy,
    Tries,
    Backoff,
    Base,
    Factor,
    MaxWait,
    MaxHint,
    Jitter,
    MaxElapsed,
    ResetAfter,
    Timeout,
    Deadline,
}

impl Field {
    /// A duration that can be left out, and so cannot be 0.
    pub fn is_limit(self) -> bool {
        matches!(self, Self::MaxElapsed | Self::ResetAfter | Self::Timeout | Self::Deadline)
    }
}

/// What calls can share.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharer {
    Budget,
    Throttle,
    Breaker,
    Hedge,
}

/// Twins such as `base` and `base_ms` are one key in two units.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Plain,
    Millis,
}

#[derive(Clone, Copy)]
pub struct Spelling {
    pub name: &'static str,
    pub key: Key,
    pub unit: Unit,
    /// What follows the name in a correct use.
    sample: &'static str,
}

impl Spelling {
    pub fn example(&self) -> String {
        format!("`{}{}`", self.name, self.sample)
    }
}

const fn plain(name: &'static str, key: Key, sample: &'static str) -> Spelling {
    Spelling { name, key, unit: Unit::Plain, sample }
}

const fn millis(name: &'static str, key: Key, sample: &'static str) -> Spelling {
    Spelling { name, key, unit: Unit::Millis, sample }
}

#[rustfmt::skip]
pub const KEYS: &[Spelling] = &[
    plain("tries", Key::Schedule(Field::Tries), " = 3"),
    plain("backoff", Key::Schedule(Field::Backoff), " = \"exp\""),
    millis("base_ms", Key::Schedule(Field::Base), " = 100"),
    plain("base", Key::Schedule(Field::Base), " = Duration::from_secs(1)"),
    plain("factor", Key::Schedule(Field::Factor), " = 1.5"),
    millis("max_wait_ms", Key::Schedule(Field::MaxWait), " = 5000"),
    plain("max_wait", Key::Schedule(Field::MaxWait), " = Duration::from_secs(5)"),
    millis("max_hint_ms", Key::Schedule(Field::MaxHint), " = 120_000"),
    plain("max_hint", Key::Schedule(Field::MaxHint), " = Duration::from_secs(120)"),
    plain("jitter", Key::Schedule(Field::Jitter), " = \"full\""),
    millis("jitter_ms", Key::Schedule(Field::Jitter), " = 10"),
    millis("max_elapsed_ms", Key::Schedule(Field::MaxElapsed), " = 30_000"),
    plain("max_elapsed", Key::Schedule(Field::MaxElapsed), " = Duration::from_secs(30)"),
    millis("reset_after_ms", Key::Schedule(Field::ResetAfter), " = 60_000"),
    plain("reset_after", Key::Schedule(Field::ResetAfter), " = Duration::from_secs(60)"),
    plain("policy", Key::Schedule(Field::Policy), " = self.policy"),
    plain("progress", Key::Progress, " = offset"),
    plain("clone", Key::Clone, "(argument)"),
    plain("keep", Key::Keep, "(argument)"),
    plain("when", Key::When, " = |error| …"),
    plain("when_ok", Key::WhenOk, " = |value| …"),
    millis("timeout_ms", Key::Schedule(Field::Timeout), " = 5000"),
    plain("timeout", Key::Schedule(Field::Timeout), " = Duration::from_secs(5)"),
    millis("deadline_ms", Key::Schedule(Field::Deadline), " = 30_000"),
    plain("deadline", Key::Schedule(Field::Deadline), " = Duration::from_secs(30)"),
    plain("cancel", Key::Cancel, " = token.cancelled()"),
    plain("on_retry", Key::OnRetry, " = |error, retry| …"),
    plain("on_timeout", Key::OnTimeout, " = || …"),
    plain("give_up", Key::GiveUp, " = |error, info| …"),
    plain("attempt", Key::Attempt, " = n"),
    plain("budget", Key::Shared(Sharer::Budget), " = &BUDGET"),
    plain("throttle", Key::Shared(Sharer::Throttle), " = &THROTTLE"),
    plain("breaker", Key::Shared(Sharer::Breaker), " = &BREAKER"),
    plain("hedge", Key::Shared(Sharer::Hedge), " = &HEDGE"),
    plain("share_tries", Key::ShareTries, ""),
    plain("log", Key::Log, " = \"debug\""),
    plain("log_error", Key::LogError, ""),
    plain("name", Key::Name, " = \"fetch\""),
    plain("blocking", Key::Blocking, ""),
    plain("timer", Key::Timer, " = MyTimer"),
    plain("crate", Key::Crate, " = path::to::retry_core"),
];

/// Other libraries' names, with or without `_ms`, and the advice for each group.
#[rustfmt::skip]
const FOREIGN: &[(&[&str], &str)] = &[
    (&["max_attempts", "attempts", "max_tries", "stop_after_attempt"], "use `tries`, which counts all attempts"),
    (&["retries", "max_retries", "max_times", "times"], "use `tries`, which counts the first attempt too: 3 retries are `tries = 4`"),
    (&["delay", "wait", "interval", "min_delay", "base_delay", "initial_delay", "initial_interval"], "use `base_ms` for the first wait"),
    (&["max_delay", "max_interval", "max_backoff", "cap"], "use `max_wait_ms` for the longest wait"),
    (&["multiplier", "exp_base"], "use `factor`"),
    (&["strategy"], "use `backoff`"),
    (&["total_delay", "max_elapsed_time", "stop_after_delay"], "use `max_elapsed_ms`, or `deadline_ms` to interrupt an attempt too"),
    (&["if", "retry_if", "retry_on", "condition", "predicate"], "use `when`"),
    (&["adjust"], "use `when`, and give `Verdict::After(wait)` or `Verdict::Exactly(wait)`"),
    (&["notify", "before_sleep"], "use `on_retry`"),
    (&["fallback", "recover"], "use `give_up`"),
    (&["sleep", "sleeper"], "use `timer`"),
    (&["context"], "use `keep(argument)`"),
    (&["rate_limit", "limiter"], "use `throttle`"),
    (&["circuit_breaker"], "use `breaker`"),
    (&["level", "log_level"], "use `log`"),
    (&["sync"], "use `blocking`"),
];

pub fn find(name: &str) -> Option<Spelling> {
    KEYS.iter().find(|spelling| spelling.name == name).copied()
}

pub fn advice_for_unknown(name: &str) -> String {
    let stem = name.trim_end_matches("_ms");
    if let Some((_, advice)) = FOREIGN.iter().find(|(names, _)| names.contains(&stem)) {
        return (*advice).to_owned();
    }
    match nearest(name, KEYS.iter().map(|spelling| spelling.name)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "the docs of `retry_core::retry` list the keys".to_owned(),
    }
}

/// The candidate that `word` most likely stands for, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let scored = candidates.map(|candidate| (strsim::jaro_winkler(&word, candidate), candidate));
    let (score, candidate) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score >= 0.8).then_some(candidate)
}
