//! `anyhow::Error`, by its chain of causes.

use super::causes;
use super::chain::in_anyhow;
use super::predicate::Transient;
use crate::Verdict;

#[diagnostic::do_not_recommend]
impl Transient for anyhow::Error {
    fn verdict(&self) -> Verdict {
        causes::verdict(in_anyhow(self))
    }
}
