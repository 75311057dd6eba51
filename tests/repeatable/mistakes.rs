//! The usual mistakes, each beside its correction.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::mem;

use retry_core::retry;
use retry_core::testing::assert_repeatable;

use crate::fails;
use crate::support::{Failed, sleep_ms};

#[derive(Default)]
pub struct Api {
    pub charged: Cell<u32>,
    keys: RefCell<BTreeSet<u32>>,
    last_key: Cell<u32>,
    stored: RefCell<Vec<u8>>,
}

impl Api {
    pub async fn post(&self, key: Option<u32>, amount: u32) -> Result<(), Failed> {
        sleep_ms(1).await;
        self.apply(key, amount)?;
        sleep_ms(1).await;
        Ok(())
    }

    pub fn apply(&self, key: Option<u32>, amount: u32) -> Result<(), Failed> {
        if key.is_none_or(|key| self.keys.borrow_mut().insert(key)) {
            self.charged.set(self.charged.get() + amount);
        }
        Ok(())
    }

    fn new_key(&self) -> u32 {
        self.last_key.replace(self.last_key.get() + 1)
    }

    async fn put(&self, bytes: &[u8]) -> Result<(), Failed> {
        sleep_ms(1).await;
        self.stored.replace(bytes.to_vec());
        Ok(())
    }
}

/// The usual scenario: what `call` charges.
pub async fn charged(call: impl AsyncFnOnce(&Api) -> Result<(), Failed>) -> u32 {
    let api = Api::default();
    call(&api).await.unwrap();
    api.charged.get()
}

#[retry]
pub async fn charge(api: &Api, key: Option<u32>) -> Result<(), Failed> {
    api.post(key, 5).await
}

#[tokio::test(start_paused = true)]
async fn a_post_with_no_idempotency_key() {
    let line = line!() + 1;
    let check = assert_repeatable(|| charged(async |api| charge(api, None).await));
    let message =
        fails(check, &["help: if a write was applied twice, send an idempotency key"]).await;
    let beginning = format!(
        "assert_repeatable at {}:{line}:17: `repeatable::mistakes::charge` is not safe to repeat
disturbance: attempt 1 of `repeatable::mistakes::charge` succeeds, but its reply is lost and it runs again
undisturbed: 5
  disturbed: 10
",
        file!()
    );
    assert!(message.starts_with(&beginning), "{message}");

    assert_repeatable(|| charged(async |api| charge(api, Some(api.new_key())).await)).await;
}

#[tokio::test(start_paused = true)]
async fn a_key_made_inside_the_body() {
    #[retry]
    async fn pay(api: &Api) -> Result<(), Failed> {
        api.post(Some(api.new_key()), 5).await
    }
    fails(assert_repeatable(|| charged(pay)), &["::pay`", "disturbed: 10", "made outside"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_kept_buffer_that_is_drained_before_sending() {
    #[retry(keep(buffer))]
    async fn drain(api: &Api, buffer: &mut Vec<u8>) -> Result<(), Failed> {
        api.put(&mem::take(buffer)).await
    }
    async fn flush(api: &Api, buffer: &mut Vec<u8>) -> Result<(), Failed> {
        retry_core::retrying!(api.put(buffer)).await?;
        buffer.clear();
        Ok(())
    }
    async fn stored(call: impl AsyncFn(&Api, &mut Vec<u8>) -> Result<(), Failed>) -> [Vec<u8>; 2] {
        let (api, mut buffer) = (Api::default(), vec![1, 2]);
        call(&api, &mut buffer).await.unwrap();
        [api.stored.take(), buffer]
    }
    let parts = ["::drain`", "undisturbed: [[1, 2], []]", " disturbed: [[], []]", "clear a buffer"];
    fails(assert_repeatable(|| stored(drain)), &parts).await;
    assert_repeatable(|| stored(flush)).await;
}

#[tokio::test(start_paused = true)]
async fn output_appended_twice() {
    #[retry(keep(output))]
    async fn download(output: &mut Vec<usize>, resumes: bool) -> Result<(), Failed> {
        let offset = if resumes { output.len() } else { 0 };
        for chunk in offset..3 {
            sleep_ms(1).await;
            output.push(chunk);
        }
        Ok(())
    }
    let output = async |resumes| {
        let mut output = Vec::new();
        download(&mut output, resumes).await.map(|()| output)
    };
    let parts = ["::download`", "disturbed: Ok([0, 1, 2, 0, 1, 2])", "if output is doubled"];
    fails(assert_repeatable(|| output(false)), &parts).await;
    assert_repeatable(|| output(true)).await;
}
