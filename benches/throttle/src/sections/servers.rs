//! The throttle against each kind of limit.

use super::{on_paused_clock, peers, percent};
use crate::clients::Client;
use crate::markdown;
use crate::model::cases::{HARDER_LIMITS, RATE_LIMITS};
use crate::model::load::{Load, Outcome, Target, run_throttled};

pub fn print() {
    markdown::heading(
        "Other servers",
        "An untuned throttle. Each cell has the lost calls, the refusals after the first wave as a \
         share of the calls, and the time against the least.",
    );
    let rows = (RATE_LIMITS.map(|case| (case, Target::RATE_LIMIT)).into_iter())
        .chain(HARDER_LIMITS.map(|case| (case, Target::HARDER_LIMIT)));
    markdown::table(
        &["server", "all at once", "200 workers", "AWS model, 200 workers"],
        rows.map(|(case, target)| {
            let [at_once, pool] = Load::BOTH.map(|load| {
                let (outcome, _) = on_paused_clock(run_throttled(&case, load, 1));
                markdown::verdict(cell(&outcome), outcome.meets(target))
            });
            let aws = cell(&peers::run(Client::AwsAdaptive, &case, Load::Pool).outcome);
            markdown::row(case.name, [at_once, pool, aws])
        }),
    );
}

pub fn cell(outcome: &Outcome) -> String {
    format!("{}, {}, {:.2}×", percent(outcome.lost), percent(outcome.refusals), outcome.time)
}
