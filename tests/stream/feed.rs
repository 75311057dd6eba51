//! A server of numbered items, whose connections follow a script.

use std::sync::Mutex;

use futures_util::stream::{self, Stream, StreamExt};
use retry_core::{Jitter, Policy};

use crate::support::{Failed, Job, sleep_ms};

/// Waits of 100, 200 and 400 ms.
pub const POLICY: Policy = Policy::new().tries(4).jitter(Jitter::None);

#[derive(Clone, Copy)]
pub enum Step {
    Next,
    Greet,
    Pause(u64),
    /// Fails with the number of the connection.
    Cut,
}

#[derive(Debug, PartialEq)]
pub enum Message {
    Greeting,
    Item(u32),
}

pub struct Feed {
    pub openings: Job,
    pub cursors: Mutex<Vec<u32>>,
    script: Vec<Vec<Step>>,
}

impl Feed {
    /// One list of steps a connection. The last is repeated.
    pub fn new(script: &[&[Step]]) -> Self {
        let script = script.iter().map(|steps| steps.to_vec()).collect();
        Self { openings: Job::failing(0), cursors: Mutex::default(), script }
    }

    pub async fn open(
        &self,
        from: u32,
    ) -> Result<impl Stream<Item = Result<Message, Failed>> + use<>, Failed> {
        let number = self.openings.call()?;
        self.cursors.lock().unwrap().push(from);
        let steps = self.script[self.script.len().min(number as usize) - 1].clone();
        let mut ids = from..;
        Ok(stream::iter(steps).filter_map(move |step| {
            let message = match step {
                Step::Next => ids.next().map(|id| Ok(Message::Item(id))),
                Step::Greet => Some(Ok(Message::Greeting)),
                Step::Cut => Some(Err(Failed(number))),
                Step::Pause(_) => None,
            };
            async move {
                if let Step::Pause(pause) = step {
                    sleep_ms(pause).await;
                }
                message
            }
        }))
    }
}

pub fn advance(from: &mut u32, message: &Message) {
    if let Message::Item(id) = message {
        *from = id + 1;
    }
}

pub fn items(count: u32) -> Vec<Result<Message, Failed>> {
    (0..count).map(|id| Ok(Message::Item(id))).collect()
}

pub async fn all<S: Stream>(stream: S) -> Vec<S::Item> {
    stream.collect().await
}
