//! Every client against one modelled rate limit.

use super::{comparison, on_paused_clock};
use crate::clients::Client;
use crate::markdown;
use crate::model::api::{Api, Request};
use crate::model::cases::{Case, PLAIN};
use crate::model::load::{Load, Outcome};

pub fn print() {
    markdown::heading(
        "Beside other clients",
        "5,000 calls on the paused clock, against a token bucket of 50 a second with a burst of 50 \
         that answers `Retry-After: 1`. Each client has 6 tries, with jittered waits that double \
         from 500 ms. Time is against the least that the limit allows.",
    );
    let cells = |client, load| {
        let Run { lost, requests, outcome } = run(client, &PLAIN, load);
        comparison(PLAIN.calls, lost, requests.len(), outcome.time)
    };
    let columns = ["requests a call", "time"];
    markdown::table(
        &[&["client", "all at once: lost"], &columns[..], &["200 workers: lost"], &columns]
            .concat(),
        Client::ALL.map(|client| {
            let both = Load::BOTH.into_iter().flat_map(|load| cells(client, load));
            [client.name().to_owned()].into_iter().chain(both).collect()
        }),
    );
}

pub struct Run {
    pub lost: u32,
    pub requests: Vec<Request>,
    pub outcome: Outcome,
}

pub fn run(client: Client, case: &Case, load: Load) -> Run {
    on_paused_clock(async {
        let api = Api::new(&case.server);
        let lost = client.run(api.clone(), case.calls, load.workers(case)).await;
        let requests = api.requests();
        Run { lost, outcome: Outcome::of(case, &requests, api.age()), requests }
    })
}
