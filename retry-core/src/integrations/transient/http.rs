//! The types of `http`, and `StatusError`.

use http::{HeaderMap, Response, StatusCode};

use super::predicate::Transient;
use crate::Verdict;
use crate::http::{StatusError, verdict};

#[diagnostic::do_not_recommend]
impl Transient for StatusCode {
    fn verdict(&self) -> Verdict {
        verdict(*self, &HeaderMap::new())
    }
}

#[diagnostic::do_not_recommend]
impl<B> Transient for Response<B> {
    fn verdict(&self) -> Verdict {
        verdict(self.status(), self.headers())
    }
}

#[diagnostic::do_not_recommend]
impl Transient for StatusError {
    fn verdict(&self) -> Verdict {
        self.verdict
    }
}
