//! Every key through each interface that has it, beside the same behaviour built on backon.

mod acting;
mod row;
mod schedule;

pub use row::{Interface, PerBody, Row};

use self::row::row;

pub fn baseline() -> Row {
    row!("no retry", |job, op, attempt| Plain, BlockingPlain)
}

pub fn all() -> Vec<Row> {
    schedule::rows().into_iter().chain(acting::rows()).collect()
}
