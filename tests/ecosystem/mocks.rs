//! Retried methods and mockall.

use std::io::{self, ErrorKind};

use mockall::automock;
use retry_core::{retry, retrying, transient};

#[automock]
trait Store {
    async fn get(&self, key: u32) -> io::Result<u32>;
}

struct Retried<S>(S);

impl<S: Store> Store for Retried<S> {
    #[retry(when = transient)]
    async fn get(&self, key: u32) -> io::Result<u32> {
        self.0.get(key).await
    }
}

struct Prices {
    store: MockStore,
}

#[automock]
impl Prices {
    async fn of(&self, item: u32) -> io::Result<u32> {
        retrying!(when = transient, self.store.get(item)).await
    }
}

fn store_that_fails_twice() -> MockStore {
    let mut store = MockStore::new();
    store.expect_get().times(2).returning(|_| Err(ErrorKind::ConnectionReset.into()));
    store.expect_get().once().returning(|key| Ok(key * 10));
    store
}

#[tokio::test(start_paused = true)]
async fn an_impl_of_a_mocked_trait_retries_and_a_mock_below_it_sees_each_attempt() {
    assert_eq!(Retried(store_that_fails_twice()).get(7).await.unwrap(), 70);
}

#[tokio::test(start_paused = true)]
async fn under_automock_the_real_method_retries_and_its_mock_does_not() {
    assert_eq!(Prices { store: store_that_fails_twice() }.of(7).await.unwrap(), 70);

    let mut prices = MockPrices::new();
    prices.expect_of().once().returning(|_| Err(ErrorKind::TimedOut.into()));
    assert_eq!(prices.of(7).await.unwrap_err().kind(), ErrorKind::TimedOut);
}
