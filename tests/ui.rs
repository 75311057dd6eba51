//! Misuse fails to compile, one mistake a file. `TRYBUILD=overwrite` rewrites the expected messages.

use std::fs;
use std::path::PathBuf;

/// Each case with its expected message, which a new case lacks.
fn cases() -> Vec<(PathBuf, String)> {
    let mut folders = vec!["tests/ui"];
    if cfg!(feature = "ecosystem") {
        folders.push("tests/ui/ecosystem");
    }
    let paths = folders.into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let programs = paths.map(|entry| entry.unwrap().path());
    let programs =
        programs.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    let with_message = |path: PathBuf| {
        let message = fs::read_to_string(path.with_extension("stderr")).unwrap_or_default();
        (path, message)
    };
    let mut cases = Vec::from_iter(programs.map(with_message));
    cases.sort();
    cases
}

fn compare(is_wanted: impl Fn(&str) -> bool) {
    let (tests, mut cases) = (trybuild::TestCases::new(), cases());
    cases.retain(|(_, message)| is_wanted(message));
    assert!(!cases.is_empty());
    cases.into_iter().for_each(|(path, _)| tests.compile_fail(path));
}

/// The macros' errors have no code, and are drawn alike by every compiler if they are on one line.
fn is_in_our_words(message: &str) -> bool {
    !message.contains("error[E") && !message.contains("|_")
}

#[test]
fn each_mistake_that_the_macros_catch_gives_their_message() {
    compare(is_in_our_words);
}

// Above `#[test]`, which would not see an `ignore` that is added after it.
#[rustversion::attr(not(stable(1.95)), ignore = "these are the words of Rust 1.95")]
#[test]
fn each_mistake_that_the_compiler_catches_gives_its_message() {
    compare(|message| !is_in_our_words(message));
}

#[test]
fn each_mistake_gives_one_error() {
    for (path, message) in cases() {
        let is_report = |line: &&str| line.starts_with("error") || line.starts_with("warning");
        // A change to an argument that is not `mut` is also a change to one that is frozen.
        let allowed = 1 + usize::from(message.contains("[E0596]") && message.contains("[E0500]"));
        assert_eq!(message.lines().filter(is_report).count(), allowed, "{}", path.display());
    }
}
