//! Every key alone and with every other that it may meet, on `&mut self`: in the attribute, under
//! `#[async_trait]` and in `retrying!`. Each function must show the effect of both its keys, and
//! one without keys must show none. Only `crate` is missing, which changes nothing but a path.

#![deny(warnings)]

#[path = "pairs/client.rs"]
mod client;
#[path = "pairs/effects.rs"]
mod effects;
#[path = "support/fault.rs"]
mod fault;
#[path = "support/log.rs"]
mod log;
mod support;

use std::time::Duration;

use async_trait::async_trait;
use client::{Caller, Client, Outcome};
use effects::Function;
use futures_util::future::LocalBoxFuture;
use retry_core::{retry, retrying};

/// `Keys` is a type of each case's own.
trait Async<Keys> {
    fn attribute(&mut self, client: &Client, label: String)
    -> impl Future<Output = Outcome> + Send;
    fn expression(
        &mut self,
        client: &Client,
        label: String,
    ) -> impl Future<Output = Outcome> + Send;
}

#[async_trait]
trait Boxed<Keys> {
    async fn boxed(&mut self, client: &Client, label: String) -> Outcome;
}

trait Blocking<Keys> {
    fn attribute(&mut self, client: &Client, label: String) -> Outcome;
    fn expression(&mut self, client: &Client, label: String) -> Outcome;
}

fn async_forms<Keys: 'static>() -> Vec<Function>
where
    Caller: Async<Keys> + Boxed<Keys>,
{
    let function = |form, call| Function { form, is_blocking: false, call };
    vec![
        function("attribute", |caller, client, label| {
            Box::pin(Async::attribute(caller, client, label))
        }),
        function("async_trait", |caller, client, label| caller.boxed(client, label)),
        function("retrying!", |caller, client, label| {
            Box::pin(Async::expression(caller, client, label))
        }),
    ]
}

fn blocking_forms<Keys>() -> Vec<Function>
where
    Caller: Blocking<Keys>,
{
    let function = |form, call| Function { form, is_blocking: true, call };
    vec![
        function("attribute", |caller, client, label| {
            Box::pin(std::future::ready(Blocking::attribute(caller, client, label)))
        }),
        function("retrying!", |caller, client, label| {
            Box::pin(std::future::ready(Blocking::expression(caller, client, label)))
        }),
    ]
}

/// The function with these keys and statements, in each form.
macro_rules! forms {
    (($this:ident $client:ident $label:ident) [blocking, $($keys:tt)*] $($statements:tt)*) => {{
        struct Keys;
        impl Blocking<Keys> for Caller {
            #[retry(blocking, $($keys)*)]
            fn attribute(&mut $this, $client: &Client, $label: String) -> Outcome {
                let reply = $client.request(&$label);
                $($statements)*
                block_for(reply)
            }
            fn expression(&mut $this, $client: &Client, $label: String) -> Outcome {
                retrying!(blocking, $($keys)* {
                    let reply = $client.request(&$label);
                    $($statements)*
                    block_for(reply)
                })
            }
        }
        blocking_forms::<Keys>()
    }};
    (($this:ident $client:ident $label:ident) [$($keys:tt)*] $($statements:tt)*) => {{
        struct Keys;
        #[async_trait]
        impl Boxed<Keys> for Caller {
            #[retry($($keys)*)]
            async fn boxed(&mut $this, $client: &Client, $label: String) -> Outcome {
                let reply = $client.request(&$label);
                $($statements)*
                wait_for(reply).await
            }
        }
        impl Async<Keys> for Caller {
            #[retry($($keys)*)]
            async fn attribute(&mut $this, $client: &Client, $label: String) -> Outcome {
                let reply = $client.request(&$label);
                $($statements)*
                wait_for(reply).await
            }
            async fn expression(&mut $this, $client: &Client, $label: String) -> Outcome {
                retrying!($($keys)* async {
                    let reply = $client.request(&$label);
                    $($statements)*
                    wait_for(reply).await
                }).await
            }
        }
        async_forms::<Keys>()
    }};
}

fn block_for((time, outcome): (Duration, Outcome)) -> Outcome {
    std::thread::sleep(time);
    outcome
}

async fn wait_for((time, outcome): (Duration, Outcome)) -> Outcome {
    tokio::time::sleep(time).await;
    outcome
}

/// Checks the entries' effects on one function, which has their keys and any further ones.
macro_rules! case {
    ($names:tt [$($further:tt)*] $(($name:ident [$($keys:tt)*] {$($statements:tt)*} $($when:ident)?))*) => {
        let functions = with_when!([$($($when)?)*] $names [$($($keys)*)* $($further)*] $($($statements)*)*);
        check(functions, &[$((stringify!($name), |function| Box::pin(effects::$name(function)))),*]).await;
    };
}

/// Adds `when` once, if any entry needs it.
macro_rules! with_when {
    ([] $($function:tt)*) => { forms!($($function)*) };
    ($needs:tt $names:tt [$($keys:tt)*] $($statements:tt)*) => {
        forms!($names [$($keys)* when = fault::Fault::verdict,] $($statements)*)
    };
}

type Effect = (&'static str, fn(Function) -> LocalBoxFuture<'static, bool>);

async fn check(functions: Vec<Function>, effects: &[Effect]) {
    let keys = Vec::from_iter(effects.iter().map(|(key, _)| key));
    for function in functions {
        for (key, is_seen) in effects {
            assert!(
                is_seen(function).await,
                "no effect of {key} in {} with {keys:?}",
                function.form
            );
        }
    }
}

/// A case for one entry or two, by the rules on which keys need or rule out which.
macro_rules! combine {
    ($names:tt (keep $($a:tt)*) (hedge $($b:tt)*)) => {};
    ($names:tt (on_retry $($a:tt)*) (plain_hooks $($b:tt)*)) => {};
    ($names:tt (give_up $($a:tt)*) (plain_hooks $($b:tt)*)) => {};
    ($names:tt ($name:ident $($a:tt)*) (blocking $($b:tt)*)) => {
        if_it_may_block!($name { case!($names [] (blocking $($b)*) ($name $($a)*)); });
    };
    ($names:tt (on_timeout $($a:tt)*) (deadline $($b:tt)*)) => {
        case!($names [] (on_timeout $($a)*) (deadline $($b)*));
    };
    ($names:tt (on_timeout $($a:tt)*) (timeout $($b:tt)*)) => {
        case!($names [] (on_timeout $($a)*) (timeout $($b)*));
    };
    ($names:tt (on_timeout $($a:tt)*) $($b:tt)?) => {
        case!($names [timeout_ms = 10,] (on_timeout $($a)*) $($b)?);
    };
    ($names:tt (timeout $($a:tt)*) (keep $($b:tt)*)) => {
        case!($names [on_timeout = || (),] (timeout $($a)*) (keep $($b)*));
    };
    ($names:tt (deadline $($a:tt)*) (keep $($b:tt)*)) => {
        case!($names [on_timeout = || (),] (deadline $($a)*) (keep $($b)*));
    };
    ($names:tt $($entry:tt)*) => { case!($names [] $($entry)*); };
}

macro_rules! if_it_may_block {
    (on_timeout $case:tt) => {};
    (timeout $case:tt) => {};
    (deadline $case:tt) => {};
    (cancel $case:tt) => {};
    (on_retry $case:tt) => {};
    (give_up $case:tt) => {};
    (hedge $case:tt) => {};
    ($name:ident $case:tt) => {
        $case
    };
}

/// A test for each entry: its effect is absent without it, and there alone and with each that follows.
macro_rules! pairs {
    (@test $names:tt $name:ident $entry:tt $($other:tt)*) => {
        #[tokio::test(start_paused = true)]
        async fn $name() {
            assert!(!effects::$name(without_keys()).await, "the check cannot fail");
            combine!($names $entry);
            $(combine!($names $entry $other);)*
        }
    };
    ($names:tt) => {};
    ($names:tt ($name:ident $($entry:tt)*) $($other:tt)*) => {
        pairs!(@test $names $name ($name $($entry)*) $($other)*);
        pairs!($names $($other)*);
    };
}

fn without_keys() -> Function {
    forms!((self client label) [])[0]
}

// (name [keys] {statements for the body} needs_when?)
pairs! { (self client label)
    (on_timeout [on_timeout = || self.change("on_timeout"),] {})
    (timeout [timeout = self.timeout,] {})
    (deadline [deadline = self.deadline,] {})
    (keep [keep(self),] { self.change("body"); })
    (clone [clone(label),] { client.note(label + ", used up"); })
    (when [] {} needs_when)
    (when_ok [when_ok = |value| *value == 0,] {} needs_when)
    (schedule [
        tries = self.schedule.tries, backoff = self.schedule.backoff, base = self.schedule.base,
        factor = self.schedule.factor, max_wait = self.schedule.max_wait, jitter = self.schedule.jitter,
    ] {})
    (policy [policy = self.policy,] {})
    (max_hint [max_hint = self.max_hint,] {} needs_when)
    (max_elapsed [max_elapsed = self.max_elapsed,] {})
    (reset_after [reset_after = self.reset_after,] {})
    (progress [progress = self.progress(),] {})
    (cancel [cancel = tokio::time::sleep(client.cancel_after),] {})
    (on_retry [on_retry = async |_, retry| self.change_later(retry.attempt).await,] {})
    (give_up [give_up = async |_, info| { self.change_later(info.reason).await; Ok(7) },] {})
    (plain_hooks [
        on_retry = |_, retry| self.change(retry.attempt),
        give_up = |_, info| { self.change(info.reason); Ok(7) },
    ] {})
    (attempt [attempt = n,] { client.note(n); })
    (budget [budget = self.budget,] {})
    (throttle [throttle = &self.throttle,] {} needs_when)
    (breaker [breaker = &self.breaker,] {} needs_when)
    (hedge [hedge = &self.hedge,] {})
    (share_tries [share_tries,] {})
    (log [log = "debug",] {})
    (log_error [log_error,] {})
    (name [name = self.name,] {})
    (timer [timer = self.timer,] {})
    (blocking [blocking,] {})
}
