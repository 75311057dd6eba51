//! Random tokens give an error or an expansion that parses, and never a panic.
//! A proc-macro crate can be called only from its own tests.

use proc_macro2::TokenStream;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::parse::keys::KEYS;
use crate::{expand_attribute, expand_inline};

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "0", "3", "3s", "0xff", "1.5", "1e999", "-1", "99999999999999999999999", "\"exp\"", "\"\"", "\"é\"", "\"unlimited\"",
    "b\"x\"", "c\"x\"", "'c'", "true", "a", "r#fn", "self", "self.a", "Self", "crate", "::a::b", "<A as B>::C", "&a", "f()", "()", "(a)",
    "(self, a)", "(a, b,)", "[]", "{}", "|| 1", "|a| a", "|a, b| self", "async |a, b| {}", "async |_, _| -> A { b }", "async {}",
];

const NOISE: &[&str] = &[
    "=", ",", ";", "::", "#", "!", "|", "<", "..", "'a", "$", "fn", "async", "move", "let", "_",
    "mut",
];

const ITEMS: &[&str] = &[
    "async fn f(a: A, b: &mut B) -> Option<()> { a; b }",
    "async fn f(mut self, (a, S { b }): (A, S)) -> Result<impl A, E> { #![allow(a)] self }",
    "pub fn f(&mut self, #[cfg(a)] a: &A) -> R<> { self }",
    "fn f(self, a: A) -> Pin<Box<dyn Future<Output = R>>> { Box::pin(async move { let __self = self; let __ret: R = { a }; __ret }) }",
    "fn f() -> impl Future<Output = R> { async move { let __ret; } }",
    "async fn f() -> R { let __tracing_attr_span; { { __tracing_attr_fake_return } { a } } }",
    "async fn f() -> R;",
    "struct S;",
    "",
];

fn pick(rng: &mut SmallRng, words: &[&'static str]) -> &'static str {
    words.choose(rng).unwrap()
}

fn random_args(rng: &mut SmallRng) -> TokenStream {
    let mut text = String::new();
    for _ in 0..rng.random_range(0..4) {
        for word in [
            KEYS.choose(rng).unwrap().name,
            pick(rng, &["=", "=", "=", ""]),
            pick(rng, VALUES),
            ",",
        ] {
            let other = [NOISE, VALUES, &[""]].choose(rng).copied().unwrap();
            text += if rng.random_bool(0.9) { word } else { pick(rng, other) };
            text += " ";
        }
    }
    text.parse().unwrap()
}

fn random_item(rng: &mut SmallRng) -> TokenStream {
    let item: TokenStream = pick(rng, ITEMS).parse().unwrap();
    item.into_iter().filter(|_| rng.random_bool(0.98)).collect()
}

#[test]
fn random_tokens_never_panic() {
    let mut rng = SmallRng::seed_from_u64(11);
    let (mut expanded, mut refused) = (0, 0);
    for _ in 0..20_000 {
        let (args, item) = (random_args(&mut rng), random_item(&mut rng));
        match expand_attribute(args.clone(), item.clone()) {
            Ok(output) => {
                assert!(syn::parse2::<syn::ItemFn>(output).is_ok(), "#[retry({args})] {item}");
                expanded += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(expanded > 1_000 && refused > 1_000, "{expanded} expanded, {refused} refused");
}

#[test]
fn random_invocations_never_panic() {
    const BODIES: &[&str] = &["async { a }", "async { self.a }", "{ a }", "f(a)", "a.await", ""];
    let mut rng = SmallRng::seed_from_u64(12);
    let (mut expanded, mut refused) = (0, 0);
    for _ in 0..10_000 {
        let mut input = random_args(&mut rng);
        input.extend(pick(&mut rng, BODIES).parse::<TokenStream>().unwrap());
        match expand_inline(input.clone()) {
            Ok(output) => {
                assert!(syn::parse2::<syn::Expr>(output).is_ok(), "retrying!({input})");
                expanded += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(expanded > 1_000 && refused > 1_000, "{expanded} expanded, {refused} refused");
}
