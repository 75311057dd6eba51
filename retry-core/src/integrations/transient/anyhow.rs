//! `anyhow::Error`, by its chain of causes.

use super::chain::Link;
use crate::{Transient, Verdict};

#[diagnostic::do_not_recommend]
impl Transient for anyhow::Error {
    fn verdict(&self) -> Verdict {
        Link::verdict(self.as_ref())
    }
}

#[cfg(feature = "sqlx-0_9")]
#[diagnostic::do_not_recommend]
impl super::rolled_back::TransactionError for anyhow::Error {
    fn chain(&self) -> &Link {
        self.as_ref()
    }
}
