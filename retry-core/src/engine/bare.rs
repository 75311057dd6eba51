//! Without `std` there is no thread-local, so nothing encloses a call.

pub(super) mod nesting {
    pub(crate) fn tries_left() -> Option<u32> {
        None
    }

    pub(crate) fn count_retry() {}
}

pub(super) mod scope {
    use crate::engine::terms::Terms;
    use crate::events::Subject;
    use crate::time::nanos::Nanos;

    pub(crate) fn is_entered() -> bool {
        false
    }

    pub(crate) fn draw(_: u64) -> u64 {
        0
    }

    pub(crate) fn record(_: &Terms<'_>, _: &Subject<'_>, _: u32, wait: Nanos) -> Nanos {
        wait
    }
}
