//! `Policy` through serde. The files in `config/v1` are format version 1: every release must read them.

mod support;

use std::time::Duration;

use retry_core::{Backoff, Jitter, Policy};
use support::random::{Rng, seeded};

const DURATIONS: Policy = Policy::new()
    .tries(5)
    .backoff(Backoff::Exp)
    .base_ms(250)
    .factor(1.5)
    .max_wait_ms(1500)
    .jitter(Jitter::Full)
    .max_elapsed_ms(120_000)
    .reset_after_ms(3_600_000);

const MILLIS: Policy = Policy::new()
    .unlimited()
    .backoff(Backoff::Fib)
    .base_ms(3)
    .max_wait_ms(1500)
    .jitter_ms(2)
    .max_elapsed_ms(30_000)
    .reset_after_ms(60_000);

const MAX_HINT: Policy = Policy::new().tries(5).max_wait_ms(2000).max_hint_ms(300_000);

struct Format {
    extension: &'static str,
    read: fn(&str) -> Result<Policy, String>,
    write: fn(&Policy) -> Result<String, String>,
}

const TOML: Format = Format {
    extension: "toml",
    // The full text quotes the line, which would name the key for us.
    read: |text| toml::from_str(text).map_err(|error| error.message().to_owned()),
    write: |policy| toml::to_string(policy).map_err(|error| error.to_string()),
};
const JSON: Format = Format {
    extension: "json",
    read: |text| serde_json::from_str(text).map_err(|error| error.to_string()),
    write: |policy| serde_json::to_string_pretty(policy).map_err(|error| error.to_string()),
};
const YAML: Format = Format {
    extension: "yaml",
    read: |text| yaml_serde::from_str(text).map_err(|error| error.to_string()),
    write: |policy| yaml_serde::to_string(policy).map_err(|error| error.to_string()),
};

fn sample(name: &str, format: &Format) -> String {
    std::fs::read_to_string(format!(
        "{}/tests/config/v1/{name}.{}",
        env!("CARGO_MANIFEST_DIR"),
        format.extension
    ))
    .unwrap()
}

#[test]
fn version_1_samples_load_however_they_were_saved() {
    for format in [TOML, JSON, YAML] {
        for (name, policy) in [("durations", DURATIONS), ("millis", MILLIS), ("max_hint", MAX_HINT)]
        {
            let text = sample(name, &format);
            let mut forms = vec![
                text.replace('\n', "\r\n"),
                text.replace('\n', "  \n\n"),
                text.replace(": ", ":    ").replace(" = ", "="),
            ];
            if format.extension == "json" {
                let entries: Vec<_> = text.trim().trim_matches(['{', '}']).rsplit(',').collect();
                forms.push(format!("{{{}}}", entries.join(",")));
            } else {
                forms.push(text.lines().rev().collect::<Vec<_>>().join("\n"));
                forms.push(format!("# retries\n{}", text.replace('\n', " # tries = 9\n")));
            }
            for form in forms.iter().chain([&text]) {
                assert_eq!((format.read)(form), Ok(policy), "{form}");
            }
        }
    }
    assert_eq!((YAML.read)(&sample("typed_by_hand", &YAML)), Ok(DURATIONS));
}

#[test]
fn what_is_written_is_version_1() {
    for format in [TOML, JSON, YAML] {
        assert_eq!((format.write)(&DURATIONS).unwrap().trim(), sample("durations", &format).trim());
    }
}

#[test]
fn any_policy_round_trips() {
    let mut rng = seeded(1);
    for _ in 0..500 {
        let policy = rng.extreme_schedule().policy();
        for format in [TOML, JSON, YAML] {
            let text = (format.write)(&policy).unwrap();
            let read = (format.read)(&text).unwrap_or_else(|error| panic!("{error} in {text}"));
            assert!(read.waits_seeded(7).take(20).eq(policy.waits_seeded(7).take(20)), "{text}");
            assert_eq!((format.write)(&read).unwrap(), text);
        }
    }
}

#[test]
fn a_key_that_is_left_out_stays_unset() {
    assert_eq!((TOML.read)(""), Ok(Policy::new()));
    assert_eq!(
        (JSON.read)(r#"{"tries": null, "max_elapsed": "None", "reset_after": "none"}"#),
        Ok(Policy::new())
    );
    assert_eq!((JSON.write)(&Policy::new()).unwrap(), "{}");
}

#[test]
fn every_name_and_the_edges_of_each_range() {
    let new = Policy::new();
    for (text, policy) in [
        ("backoff = 'Fixed'", new.backoff(Backoff::Fixed)),
        ("backoff = 'constant'", new.backoff(Backoff::Fixed)),
        ("backoff = 'LINEAR'", new.backoff(Backoff::Linear)),
        ("backoff = 'fibonacci'", new.backoff(Backoff::Fib)),
        ("jitter = 'spread'", new.jitter(Jitter::Spread)),
        ("jitter = 'equal'", new.jitter(Jitter::Equal)),
        ("jitter = 'decorrelated'", new.jitter(Jitter::Decorrelated)),
        ("jitter = 'None'", new.jitter(Jitter::None)),
        ("tries = 1.0", new.tries(1)),
        ("factor = 1", new.factor(1.0)),
        ("base = 0", new.base_ms(0)),
        ("base = '1500us'", new.base(Duration::from_micros(1500))),
        ("base = '1s'\nmax_wait_ms = 1000", new.base_ms(1000).max_wait_ms(1000)),
        ("max_wait_ms = 0\nbase_ms = 0", new.max_wait_ms(0).base_ms(0)),
        ("max_wait = '0s'\nmax_elapsed = '0s'", new.max_wait_ms(0).max_elapsed_ms(0)),
        ("max_wait_ms = 5", new.max_wait_ms(5)),
    ] {
        assert_eq!((TOML.read)(text), Ok(policy), "{text}");
    }
}

#[test]
fn a_mistake_names_its_key() {
    for (text, message) in [
        ("max_attempts = 3", "unknown key `max_attempts`; a retry policy has tries, backoff,"),
        ("\"a\\nb\" = 3", "unknown key `a\\nb`"),
        (
            "tries = 0",
            "`tries` must be a whole number from 1 (the first attempt counts) to 4294967295, or \"unlimited\", not \"0\"",
        ),
        ("maxRetries = 3", "unknown key `maxRetries`; use `tries`, which counts the first attempt"),
        ("timeout_ms = 3", "unknown key `timeout_ms`; it is not part of a retry policy"),
        ("max_wait = 0", "`max_wait` of 0 does not mean no limit"),
        (
            "max_elapsed_ms = 0",
            "`max_elapsed_ms` of 0 does not mean no limit; leave it out, or for a limit of zero write `max_elapsed` as \"0s\"",
        ),
        ("base = 'PT1S'", "not \"PT1S\""),
        ("tries = -1", "`tries` must be"),
        ("tries = 2.5", "`tries` must be"),
        ("tries = ''", "`tries` must be"),
        ("tries = 5000000000", "`tries` must be"),
        ("tries = [3]", "expected a number or text for `tries`"),
        ("tries = 2\nTries = 3", "`tries` is given twice"),
        ("factor = 0.99", "`factor` must be a number of at least 1"),
        ("factor = nan", "`factor` must be"),
        ("factor = inf", "`factor` must be"),
        ("base_ms = 2000\nmax_wait = '1s'", "`base_ms` (2s) is over `max_wait` (1s)"),
        ("base = '1s'\nbase_ms = 5", "`base` and `base_ms` are both given"),
        ("jitter = 'full'\njitter_ms = 5", "`jitter` and `jitter_ms` are both given"),
        (
            "base = 250",
            "`base` must be a duration with its unit, such as \"250ms\" or \"1.5s\" (or use `base_ms`), not \"250\"",
        ),
        ("max_wait = '30'", "`max_wait` must be a duration with its unit"),
        ("max_elapsed = 1.5", "`max_elapsed` must be a duration with its unit"),
        ("reset_after = '1,5s'", "`reset_after` must be a duration"),
        ("base_ms = '5s'", "`base_ms` must be a whole number of milliseconds"),
        ("backoff = 'quadratic'", "`backoff` must be one of fixed, linear, exp, fib"),
        (
            "jitter = true",
            "`jitter` must be one of spread, full, equal, decorrelated, none, not \"true\"",
        ),
    ] {
        let error = (TOML.read)(text).unwrap_err();
        assert!(error.contains(message), "{text}: {error}");
    }
    assert!((JSON.read)("3").unwrap_err().contains("expected a retry policy"));
}

#[test]
fn json_fractions_are_read_under_arbitrary_precision() {
    let digits = "1.00000000000000000000001";
    let number: serde_json::Number = digits.parse().unwrap();
    assert_eq!(number.to_string(), digits, "the tests turn the feature on");

    let read = (JSON.read)(r#"{"factor": 1.5, "tries": 4.0, "base_ms": 1e3}"#);
    assert_eq!(read, Ok(Policy::new().factor(1.5).tries(4).base_ms(1000)));
    let error = (JSON.read)(r#"{"factor": {"value": 1.5}}"#).unwrap_err();
    assert!(error.contains("expected a number or text for `factor`"), "{error}");
}

#[test]
fn a_cbor_null_leaves_its_key_unset() {
    let mut cbor = Vec::new();
    let entries = std::collections::BTreeMap::from([("tries", None), ("base_ms", Some(5))]);
    ciborium::into_writer(&entries, &mut cbor).unwrap();
    assert_eq!(ciborium::from_reader::<Policy, _>(&cbor[..]).unwrap(), Policy::new().base_ms(5));
}

#[test]
fn a_duration_is_a_sum_of_numbers_with_units() {
    for (text, nanos) in [
        ("250 milliseconds", 250_000_000),
        ("1 Millisecond 2 microseconds 3nanoseconds", 1_002_003),
        ("1m 30s", 90_000_000_000),
        ("30s1m", 90_000_000_000),
        ("2 hours", 7_200_000_000_000),
        ("0.5 days", 43_200_000_000_000),
        ("7µs", 7_000),
    ] {
        let expected = Policy::new().max_elapsed(Duration::from_nanos(nanos));
        assert_eq!((TOML.read)(&format!("max_elapsed = '{text}'")), Ok(expected), "{text}");
    }
}

#[test]
fn a_duration_that_overflows_or_lacks_a_unit_names_its_key() {
    for text in ["18446744073709551615s 1000000000ns", "1 30s", "0 30s", "1m 30", "1.5 5s", "s", ""]
    {
        let error = (TOML.read)(&format!("base = '{text}'")).unwrap_err();
        assert!(error.contains("`base` must be a duration"), "{text}: {error}");
    }
}

#[test]
fn any_text_is_a_duration_or_an_error_that_names_its_key() {
    let pieces =
        ["18446744073709551615", "1000000000", "0", "5", ".", " ", "s", "ns", "m", "µ", "९"];
    let mut rng = seeded(2);
    for _ in 0..2000 {
        let text: String = (0..rng.pick(&[1, 2, 4, 6])).map(|_| rng.pick(&pieces)).collect();
        match (JSON.read)(&format!(r#"{{"reset_after": "{text}"}}"#)) {
            Ok(_) => assert!(text.trim() == "0" || text.trim().ends_with(['s', 'm']), "{text}"),
            Err(error) => assert!(error.contains("`reset_after` must be"), "{text}: {error}"),
        }
    }
}

#[test]
fn a_mistake_points_at_its_line() {
    for text in ["tries = 2\nbase = 5", "tries = 2\nbsae = 5"] {
        let error = toml::from_str::<Policy>(text).unwrap_err().to_string();
        assert!(error.contains("line 2"), "{error}");
    }
}

#[test]
fn a_custom_backoff_refuses_to_serialise() {
    let policy = Policy::new().backoff(Backoff::Custom(|_| Duration::ZERO));
    assert!((JSON.write)(&policy).unwrap_err().contains("`backoff` is a custom function"));
}

#[test]
fn environment_variables_override_a_file() {
    let variables = [
        ("APP__RETRY__TRIES", "7"),
        ("APP__RETRY__FACTOR", "3"),
        ("APP__RETRY__MAX_WAIT", "1.5s"),
        ("APP__RETRY__JITTER_MS", "2"),
    ];
    for parse_numbers in [false, true] {
        let environment = config::Environment::with_prefix("APP")
            .separator("__")
            .try_parsing(parse_numbers)
            .source(Some(
                variables.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect(),
            ));
        let file =
            config::File::from_str("[retry]\ntries = 2\nbase_ms = 9", config::FileFormat::Toml);
        let settings =
            config::Config::builder().add_source(file).add_source(environment).build().unwrap();
        let expected = Policy::new().tries(7).base_ms(9).factor(3.0).max_wait_ms(1500).jitter_ms(2);
        assert_eq!(settings.get::<Policy>("retry").unwrap(), expected);
    }
}

#[test]
fn max_hint_is_written_only_if_it_was_set_and_a_bare_zero_is_refused() {
    assert_eq!((TOML.write)(&MAX_HINT).unwrap(), sample("max_hint", &TOML));
    assert_eq!((TOML.write)(&Policy::new().unlimited()).unwrap().trim(), r#"tries = "unlimited""#);
    assert!(
        (TOML.read)("max_hint_ms = 0").unwrap_err().contains("`max_hint_ms` of 0 does not mean")
    );
    assert_eq!((TOML.read)(r#"max_hint = "0s""#), Ok(Policy::new().max_hint_ms(0)));
}
