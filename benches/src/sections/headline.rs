//! One schedule beside every peer, and the targets against the best of them.

use anyhow::{Context, Result};

use crate::cases::contenders::{self, Contender, Role};
use crate::filter::Filter;
use crate::markdown::{heading, ratio_at_most, row, table, verdict, whole};
use crate::measure::{callgrind, wall};
use crate::settings::RETRIES;

const SUCCESS_TARGET: f64 = 0.5;
const SIZE_TARGET: f64 = 0.6;
const RETRY_TARGET: f64 = 1.0;

/// What a contender adds to the function without retry.
struct Added<'a> {
    contender: &'a Contender,
    success: f64,
    kilobyte_success: f64,
    nanoseconds: f64,
    bytes: f64,
    retry: f64,
    success_allocations: f64,
    retry_allocations: f64,
}

pub fn print(filter: &Filter) -> Result<()> {
    let mut contenders = contenders::all();
    contenders.retain(|each| each.role == Role::Baseline || filter.admits(each.label));
    let added = measure(&contenders)?;
    heading(
        "Beside the peers",
        "What each adds to the same function without retry, for 4 tries with doubling waits. The \
         body is tiny and ready at once; the 1 KiB body suspends once. A retry is counted on the \
         paused clock, and is mostly tokio's timer and runtime, as the hand-written loop shows. No \
         `tracing` subscriber is set.",
    );
    print_costs(&added);
    print_targets(&added);
    Ok(())
}

fn measure(contenders: &[Contender]) -> Result<Vec<Added<'_>>> {
    let (plain, retrying): (Vec<_>, Vec<_>) =
        contenders.iter().partition(|contender| contender.role == Role::Baseline);
    let plain = plain.first().context("no function without retry")?;
    let program = std::env::current_exe()?;

    let all: Vec<_> = contenders.iter().flat_map(|each| [&each.tiny, &each.kilobyte]).collect();
    let success = callgrind::count(&program, &all, 0)?;
    let time = wall::time(&all);
    let tiny: Vec<_> = retrying.iter().map(|contender| &contender.tiny).collect();
    let failure = callgrind::count(&program, &tiny, RETRIES)?;

    let bytes = |contender: &Contender| contender.kilobyte.future_bytes.unwrap_or(0) as f64;
    let added = retrying.into_iter().map(|contender| {
        let (first, retried) = (success.of(&contender.tiny), failure.of(&contender.tiny));
        Added {
            contender,
            success: first.instructions - success.of(&plain.tiny).instructions,
            kilobyte_success: success.of(&contender.kilobyte).instructions
                - success.of(&plain.kilobyte).instructions,
            nanoseconds: time.of(&contender.tiny) - time.of(&plain.tiny),
            bytes: bytes(contender) - bytes(plain),
            retry: ((retried.instructions - first.instructions) / f64::from(RETRIES)).round(),
            success_allocations: first.allocations - success.of(&plain.tiny).allocations,
            retry_allocations: (retried.allocations - first.allocations) / f64::from(RETRIES),
        }
    });
    Ok(added.collect())
}

fn print_costs(added: &[Added]) {
    let header = [
        "",
        "instructions, first try succeeds",
        "ns",
        "instructions, 1 KiB body",
        "future bytes, 1 KiB body",
        "instructions a retry",
        "allocations: success, a retry",
    ];
    let rows = added.iter().map(|added| {
        let cells = [
            whole(added.success),
            format!("{:.1}", added.nanoseconds),
            whole(added.kilobyte_success),
            whole(added.bytes),
            whole(added.retry),
            format!("{}, {}", added.success_allocations, added.retry_allocations),
        ];
        row(added.contender.label, cells)
    });
    table(&header, rows);
}

fn print_targets(added: &[Added]) {
    let with_role = |role| added.iter().filter(move |added| added.contender.role == role);
    let best = |figure: fn(&Added) -> f64| with_role(Role::Peer).map(figure).reduce(f64::min);
    let header = [
        "against the best peer",
        &format!("instructions on success, at most {SUCCESS_TARGET}×"),
        &format!("future bytes, at most {SIZE_TARGET}×"),
        &format!("a retry, at most {RETRY_TARGET}× (jitter alike)"),
        "allocations, none",
    ];
    let rows = with_role(Role::Ours).map(|ours| {
        let alike =
            with_role(Role::Peer).filter(|peer| peer.contender.waits == ours.contender.waits);
        let allocations = ours.success_allocations + ours.retry_allocations;
        let cells = [
            ratio_at_most(SUCCESS_TARGET, ours.success, best(|peer| peer.success)),
            ratio_at_most(SIZE_TARGET, ours.bytes, best(|peer| peer.bytes)),
            ratio_at_most(RETRY_TARGET, ours.retry, alike.map(|peer| peer.retry).reduce(f64::min)),
            verdict(allocations.to_string(), allocations == 0.0),
        ];
        row(ours.contender.label, cells)
    });
    table(&header, rows);
}
