//! Without `std` there is no thread-local, so nothing encloses a call.

pub(super) mod nesting {
    pub(crate) fn tries_spent() -> bool {
        false
    }

    pub(crate) fn count_retry() {}
}

pub(super) mod scope {
    use crate::engine::terms::Terms;
    use crate::events::Subject;
    use crate::time::nanos::Nanos;

    pub(crate) fn draw(_: u64) -> Option<u64> {
        None
    }

    pub(crate) fn record(_: &Terms<'_>, _: &Subject<'_>, _: u32, wait: Nanos) -> Nanos {
        wait
    }
}
