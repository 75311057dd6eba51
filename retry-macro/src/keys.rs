//! The keys, and what to tell someone who writes another.

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Tries,
    Backoff,
    Base,
    Factor,
    MaxWait,
    Jitter,
    MaxElapsed,
    ResetAfter,
    Policy,
    Clone,
    Keep,
    When,
    WhenOk,
    Timeout,
    Deadline,
    Cancel,
    OnRetry,
    GiveUp,
    Attempt,
    Budget,
    ShareTries,
    LogError,
    Blocking,
    Timer,
    Crate,
    /// Marks one of `Policy`'s closure forms, and gives the name that its events show: the caller's.
    ClosureForm,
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
    plain("tries", Key::Tries, " = 3"),
    plain("backoff", Key::Backoff, " = \"exp\""),
    millis("base_ms", Key::Base, " = 100"),
    plain("base", Key::Base, " = Duration::from_secs(1)"),
    plain("factor", Key::Factor, " = 1.5"),
    millis("max_wait_ms", Key::MaxWait, " = 5000"),
    plain("max_wait", Key::MaxWait, " = Duration::from_secs(5)"),
    plain("jitter", Key::Jitter, " = \"full\""),
    millis("jitter_ms", Key::Jitter, " = 10"),
    millis("max_elapsed_ms", Key::MaxElapsed, " = 30_000"),
    plain("max_elapsed", Key::MaxElapsed, " = Duration::from_secs(30)"),
    millis("reset_after_ms", Key::ResetAfter, " = 60_000"),
    plain("reset_after", Key::ResetAfter, " = Duration::from_secs(60)"),
    plain("policy", Key::Policy, " = self.policy"),
    plain("clone", Key::Clone, "(argument)"),
    plain("keep", Key::Keep, "(argument)"),
    plain("when", Key::When, " = |error| …"),
    plain("when_ok", Key::WhenOk, " = |value| …"),
    millis("timeout_ms", Key::Timeout, " = 5000"),
    plain("timeout", Key::Timeout, " = Duration::from_secs(5)"),
    millis("deadline_ms", Key::Deadline, " = 30_000"),
    plain("deadline", Key::Deadline, " = Duration::from_secs(30)"),
    plain("cancel", Key::Cancel, " = token.cancelled()"),
    plain("on_retry", Key::OnRetry, " = |error, retry| …"),
    plain("give_up", Key::GiveUp, " = |error, info| …"),
    plain("attempt", Key::Attempt, " = n"),
    plain("budget", Key::Budget, " = &BUDGET"),
    plain("share_tries", Key::ShareTries, ""),
    plain("log_error", Key::LogError, ""),
    plain("blocking", Key::Blocking, ""),
    plain("timer", Key::Timer, " = MyTimer"),
    plain("crate", Key::Crate, " = path::to::retry_core"),
];

const INTERNAL: Spelling = plain("__closure_form", Key::ClosureForm, " = name");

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
    (&["adjust"], "use `when`, and give `Verdict::After(wait)`"),
    (&["notify", "before_sleep"], "use `on_retry`"),
    (&["fallback", "recover"], "use `give_up`"),
    (&["sleep", "sleeper"], "use `timer`"),
    (&["context"], "use `keep(argument)`; references need no key"),
    (&["sync"], "use `blocking`"),
];

pub fn find(name: &str) -> Option<Spelling> {
    KEYS.iter().chain([&INTERNAL]).find(|spelling| spelling.name == name).copied()
}

pub fn advice_for_unknown(name: &str) -> String {
    let stem = name.trim_end_matches("_ms");
    if let Some((_, advice)) = FOREIGN.iter().find(|(names, _)| names.contains(&stem)) {
        return (*advice).to_owned();
    }
    let names = KEYS.iter().map(|spelling| spelling.name);
    match nearest(name, names.clone()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the keys are {}", names.collect::<Vec<_>>().join(", ")),
    }
}

/// The candidate that `word` most likely stands for, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let scored = candidates.map(|candidate| (strsim::jaro_winkler(&word, candidate), candidate));
    let (score, candidate) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score >= 0.8).then_some(candidate)
}
