//! Every key alone and with every other, on `&mut self`, plainly and under `#[async_trait]`.
//! Each key is set so that it leaves a trace but lets the third attempt succeed.

#![deny(warnings)]

mod support;

use std::future::pending;

use async_trait::async_trait;
use retry_core::{Budget, Policy, retry};
use support::timer::Counting;
use support::{Failed, Job, ms, send, sleep_ms};

struct Client {
    job: Job,
    budget: Budget,
    timer: Counting,
    traces: Vec<&'static str>,
}

impl Client {
    fn trace<T>(&mut self, key: &'static str, value: T) -> T {
        self.traces.push(key);
        value
    }

    fn count(&self, key: &str) -> usize {
        self.traces.iter().filter(|trace| **trace == key).count()
    }
}

macro_rules! case {
    ($this:ident; $([$($keys:tt)*] $check:expr;)*) => {{
        struct Subject(Client);
        impl std::ops::Deref for Subject {
            type Target = Client;
            fn deref(&self) -> &Client { &self.0 }
        }
        impl std::ops::DerefMut for Subject {
            fn deref_mut(&mut self) -> &mut Client { &mut self.0 }
        }
        impl Subject {
            #[retry(keep($this), $($($keys)*),*)]
            async fn plain(&mut $this) -> Result<u32, Failed> {
                $this.trace("body", ());
                $this.job.call()
            }
        }
        #[async_trait]
        trait Boxed {
            async fn boxed(&mut self) -> Result<u32, Failed>;
        }
        #[async_trait]
        impl Boxed for Subject {
            #[retry(keep($this), $($($keys)*),*)]
            async fn boxed(&mut $this) -> Result<u32, Failed> {
                $this.trace("body", ());
                $this.job.call()
            }
        }
        let new = || Subject(Client {
            job: Job::failing(2),
            budget: Budget::new(0.0, 5),
            timer: Counting::default(),
            traces: Vec::new(),
        });
        let (mut plain, mut boxed) = (new(), new());
        let keys = stringify!($($($keys)*),*);
        assert_eq!((send(plain.plain()).await, boxed.boxed().await), (Ok(3), Ok(3)), "{keys}");
        for client in [&plain, &boxed] {
            $(
                let check: fn(&Client) -> bool = $check;
                assert!(check(client), "{keys}: {:?}", client.traces);
            )*
        }
    }};
}

/// Each entry alone, and with each that follows it.
macro_rules! pairs {
    ($this:ident;) => {};
    ($this:ident; $name:ident $keys:tt $check:expr; $($other_name:ident $other_keys:tt $other_check:expr;)*) => {
        #[tokio::test(start_paused = true)]
        async fn $name() {
            case!($this; $keys $check;);
            $(case!($this; $keys $check; $other_keys $other_check;);)*
        }
        pairs!($this; $($other_name $other_keys $other_check;)*);
    };
}

pairs! { self;
    when_and_attempt [attempt = n, when = |error| self.trace("when", error.0 == n), when_ok = |_| self.trace("when_ok", false)]
        |client| client.count("when") == 2 && client.count("when_ok") == 1;
    on_retry [on_retry = async |_, _| { sleep_ms(1).await; self.trace("hook", ()) }] |client| client.count("hook") == 2;
    give_up [give_up = async |_, _| self.trace("give_up", Ok(0))] |client| client.count("give_up") == 0;
    policy [policy = self.trace("policy", Policy::new())] |client| client.count("policy") == 1;
    max_elapsed [max_elapsed = self.trace("max_elapsed", ms(900))] |client| client.count("max_elapsed") == 1;
    reset_after [reset_after_ms = self.trace("reset_after", 900)] |client| client.count("reset_after") == 1;
    time_limits [timeout_ms = self.trace("timeout", 5), deadline = self.trace("deadline", Some(ms(900))), on_timeout = || ()]
        |client| client.count("timeout") == 1 && client.count("deadline") == 1;
    cancel [cancel = self.trace("cancel", pending::<()>())] |client| client.traces.iter().take_while(|trace| **trace != "body").any(|trace| *trace == "cancel");
    budget [budget = self.budget] |client| client.budget.available() == 3;
    timer [timer = self.timer] |client| client.timer.sleeps() >= 2;
    share_and_log [share_tries, log_error] |client| client.count("body") == 3;
}
