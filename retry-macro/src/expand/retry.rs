//! From a failure to the next attempt: the decision, `cancel` and the wait.

use proc_macro2::TokenStream;

use super::{Template, code};
use crate::keys::Key;
use crate::tokens::located_at;

impl Template<'_> {
    /// Binds `__retry_next` to a wait, or to the reason to stop.
    pub(super) fn decision(&self) -> TokenStream {
        let (policy, clock, mut failure) = (self.policy(), self.clock(), self.failure());
        let mut check_cancel = TokenStream::new();
        if self.options.has(Key::When) {
            failure.extend(code!(.verdict(__retry_verdict)));
        }
        if self.options.has(Key::Deadline) {
            failure.extend(code!(.expired(__retry_expired)));
        }
        if self.options.has(Key::Cancel) {
            check_cancel = code!(let __retry_cancelled = __retry_cancel.as_mut().check().await;);
            failure.extend(code!(.cancelled(__retry_cancelled)));
        }
        code! {
            #check_cancel
            let __retry_next = __retry_call.failed(#policy, #clock, &#failure);
        }
    }

    /// Describes `__retry_failure` to the core.
    fn failure(&self) -> TokenStream {
        let (core, name) = (&self.core, self.function_name());
        let (mut failure, error) = if self.options.has(Key::WhenOk) {
            (
                code!(#core::Failure::of_outcome(#name, &__retry_failure)),
                code!(#core::Outcome::view(&__retry_failure).err()),
            )
        } else {
            (
                code!(#core::Failure::of_error(#name, &__retry_failure)),
                code!(#core::Some(&__retry_failure)),
            )
        };
        if let Some(log_error) = self.options.get(Key::LogError) {
            failure.extend(located_at(&code!(.text(#error)), log_error.name.span()));
        }
        if let Some(budget) = self.budget() {
            failure.extend(code!(.budget(#budget)));
        }
        failure
    }

    /// The steps after the decision that need the failure, any of which can call the retry off.
    pub(super) fn between_attempts(&self) -> Option<TokenStream> {
        let (core, failure) = (&self.core, self.failure());
        let steps: Vec<_> =
            [self.on_retry(), self.wait_or_cancel()].into_iter().flatten().collect();
        (!steps.is_empty()).then(|| {
            code! {
                let __retry_next = match __retry_next {
                    #core::Ok(__retry_wait) => {
                        let __retry_steps = '__retry_steps: { #(#steps)* #core::Ok(__retry_wait) };
                        match __retry_steps {
                            #core::Ok(__retry_wait) => #core::Ok(__retry_wait),
                            #core::Err(__retry_reason) => #core::Err(__retry_call.abandon(__retry_reason, &#failure)),
                        }
                    }
                    __retry_stop => __retry_stop,
                };
            }
        })
    }

    pub(super) fn listen_for_cancel(&self) -> Option<TokenStream> {
        let (core, signal) = (&self.core, self.options.expr(Key::Cancel)?);
        Some(code! {
            let mut __retry_cancel = #core::pin!(#core::Cancel::new(#signal));
            __retry_cancel.as_mut().check().await;
        })
    }

    fn wait_or_cancel(&self) -> Option<TokenStream> {
        let (core, clock) = (&self.core, self.clock());
        let just_checked = !self.options.has(Key::OnRetry);
        self.options.has(Key::Cancel).then(|| {
            code! {
                let __retry_pause = __retry_wait.sleep(#clock);
                if __retry_cancel.as_mut().interrupts(__retry_pause, #just_checked).await {
                    break '__retry_steps #core::Err(#core::Reason::Cancelled);
                }
            }
        })
    }

    pub(super) fn wait(&self) -> Option<TokenStream> {
        let clock = self.clock();
        if self.blocking {
            return Some(code!(__retry_wait.block(#clock);));
        }
        // Two statements, so that no temporary of `timer = …` lives through the wait.
        (!self.options.has(Key::Cancel))
            .then(|| code!(let __retry_pause = __retry_wait.sleep(#clock); __retry_pause.await;))
    }
}
