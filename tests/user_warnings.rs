//! The attribute hides none of the user's warnings: an `expect` that is not met fails the build.

#![deny(warnings, unfulfilled_lint_expectations)]

use retry_core::retry;

struct Owned;

#[expect(dead_code)]
#[retry]
async fn never_called() -> Option<()> {
    None
}

#[retry(clone(cloned), keep(kept, unchanged))]
async fn arguments(
    #[expect(unused_variables)] owned: Owned,
    #[expect(unused_variables)] lent: &mut u8,
    #[expect(unused_variables)] kept: String,
    #[expect(unused_mut)] mut unchanged: String,
    cloned: String,
) -> Option<usize> {
    Some(cloned.len() + unchanged.len())
}

#[expect(unused_variables, unused_mut)]
#[retry(clone(cloned))]
async fn unused_clone(mut cloned: String) -> Option<()> {
    Some(())
}

#[expect(unused_variables)]
#[retry(attempt = n)]
async fn unused_attempt() -> Option<()> {
    Some(())
}

#[expect(unused_must_use, unreachable_code)]
#[retry]
async fn in_the_body() -> Option<()> {
    "1".parse::<u8>();
    return Some(());
    None
}

#[tokio::test]
async fn functions_with_warnings_run() {
    assert_eq!(arguments(Owned, &mut 0, String::new(), String::new(), "ab".into()).await, Some(2));
    assert_eq!(
        [unused_clone(String::new()).await, unused_attempt().await, in_the_body().await],
        [Some(()); 3]
    );
}
