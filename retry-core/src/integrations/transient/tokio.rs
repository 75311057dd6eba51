//! The error of `tokio::time::timeout`.

use super::predicate::Transient;
use crate::Verdict;

#[diagnostic::do_not_recommend]
impl Transient for tokio::time::error::Elapsed {
    fn verdict(&self) -> Verdict {
        Verdict::Retry
    }
}
