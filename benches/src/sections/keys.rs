//! Every key through each interface, in the release build or the debug one.

use std::path::Path;

use anyhow::Result;

use super::debug_build;
use crate::cases::keys::{self, Interface, PerBody, Row};
use crate::filter::Filter;
use crate::markdown::{ABSENT, heading, table, whole};
use crate::measure::callgrind::{self, Costs};
use crate::measure::harness::Case;
use crate::measure::wall;
use crate::settings::RETRIES;

const LEGEND: &str = "Each cell is attribute / `retrying!` / closure / backon, above one call without retry, and \
    **bold** where we are behind. Success and failure are in instructions; on failure, three \
    attempts fail and a fourth succeeds, unless the row gives up first. Where backon lacks the \
    key, it has the help of an iterator, `tokio::time::timeout`, `select!`, a task-local or \
    tower's `TpsBudget`.";

/// Wall times nearer than this count as equal.
const NOISE_NS: f64 = 1.0;
const NOISE_SHARE: f64 = 0.05;

type Body = fn(&PerBody) -> &Case;

const BODIES: [(&str, Body); 2] =
    [("tiny body", |cases| &cases.tiny), ("4 KiB body, five arguments", |cases| &cases.large)];

/// The interfaces that share a cell.
#[derive(Clone, Copy)]
struct Form {
    plain: Interface,
    ours: [Interface; 3],
    peer: Interface,
}

const ASYNC: Form = Form {
    plain: Interface::Plain,
    ours: [Interface::Attribute, Interface::Inline, Interface::Closure],
    peer: Interface::Peer,
};
const BLOCKING: Form = Form {
    plain: Interface::BlockingPlain,
    ours: [Interface::BlockingAttribute, Interface::BlockingInline, Interface::BlockingClosure],
    peer: Interface::BlockingPeer,
};

#[derive(Clone, Copy)]
enum Quantity<'a> {
    Instructions { counted: &'a Costs, of_success: &'a Costs },
    Time(&'a wall::Nanoseconds),
    FutureBytes,
}

impl Quantity<'_> {
    fn added(self, case: &Case, plain: &Case) -> f64 {
        match self {
            Self::Instructions { counted, of_success } => {
                (counted.of(case).instructions - of_success.of(plain).instructions).round()
            }
            Self::Time(time) => time.of(case) - time.of(plain),
            Self::FutureBytes => {
                case.future_bytes.unwrap_or(0) as f64 - plain.future_bytes.unwrap_or(0) as f64
            }
        }
    }

    fn is_behind(self, ours: f64, peer: f64) -> bool {
        match self {
            Self::Time(_) => ours > peer + NOISE_NS.max(peer * NOISE_SHARE),
            _ => ours > peer,
        }
    }
}

type Column<'a> = (&'static str, Form, Quantity<'a>);

pub fn print_release(filter: &Filter) -> Result<()> {
    let sheet = Sheet::new(filter);
    let (success, failure) = sheet.count(&std::env::current_exe()?)?;
    let time = wall::time(&sheet.cases());
    let mut columns = instruction_columns(&success, &failure);
    columns.extend([
        ("success, ns", ASYNC, Quantity::Time(&time)),
        ("blocking success, ns", BLOCKING, Quantity::Time(&time)),
        ("future bytes", ASYNC, Quantity::FutureBytes),
    ]);
    let noise = format!("Times within {NOISE_NS} ns or {} % count as equal.", NOISE_SHARE * 100.0);
    heading("Every key, release build", &format!("{LEGEND} {noise}"));
    sheet.print(&columns);
    Ok(())
}

pub fn print_debug(filter: &Filter) -> Result<()> {
    let sheet = Sheet::new(filter);
    let (success, failure) = sheet.count(&debug_build::make()?)?;
    heading("Every key, debug build", LEGEND);
    sheet.print(&instruction_columns(&success, &failure));
    Ok(())
}

fn instruction_columns<'a>(of_success: &'a Costs, of_failure: &'a Costs) -> Vec<Column<'a>> {
    let [success, failure] =
        [of_success, of_failure].map(|counted| Quantity::Instructions { counted, of_success });
    vec![
        ("success", ASYNC, success),
        ("failure", ASYNC, failure),
        ("blocking success", BLOCKING, success),
        ("blocking failure", BLOCKING, failure),
    ]
}

struct Sheet {
    baseline: Row,
    rows: Vec<Row>,
}

impl Sheet {
    fn new(filter: &Filter) -> Self {
        let rows = keys::all().into_iter().filter(|row| filter.admits(row.label)).collect();
        Self { baseline: keys::baseline(), rows }
    }

    fn cases(&self) -> Vec<&Case> {
        self.rows.iter().chain([&self.baseline]).flat_map(Row::cases).collect()
    }

    fn count(&self, program: &Path) -> Result<(Costs, Costs)> {
        let retrying: Vec<_> = self.rows.iter().flat_map(Row::cases).collect();
        let success = callgrind::count(program, &self.cases(), 0)?;
        Ok((success, callgrind::count(program, &retrying, RETRIES)?))
    }

    fn print(&self, columns: &[Column]) {
        let mut tally = Tally::default();
        for (title, body) in BODIES {
            let header: Vec<_> = [title].into_iter().chain(columns.iter().map(|c| c.0)).collect();
            let rows = self.rows.iter().map(|row| {
                let cells = columns.iter().map(|column| self.cell(row, body, column, &mut tally));
                let cells = cells.map(|cell| cell.unwrap_or(ABSENT.to_owned()));
                [row.label.to_owned()].into_iter().chain(cells).collect()
            });
            table(&header, rows);
        }
        println!("\nBehind in {} of {} figures.", tally.behind, tally.compared);
    }

    fn cell(&self, row: &Row, body: Body, column: &Column, tally: &mut Tally) -> Option<String> {
        let &(_, form, quantity) = column;
        let plain = body(self.baseline.get(form.plain)?);
        let added = |interface| Some(quantity.added(body(row.get(interface)?), plain));
        let peer = added(form.peer)?;
        let [attribute, inline, closure] = form.ours.map(|interface| match added(interface) {
            Some(ours) => tally.mark(ours, quantity.is_behind(ours, peer)),
            None => ABSENT.to_owned(),
        });
        Some(format!("{attribute} / {inline} / {closure} / {}", whole(peer)))
    }
}

#[derive(Default)]
struct Tally {
    compared: u32,
    behind: u32,
}

impl Tally {
    fn mark(&mut self, figure: f64, is_behind: bool) -> String {
        self.compared += 1;
        self.behind += u32::from(is_behind);
        if is_behind { format!("**{}**", whole(figure)) } else { whole(figure) }
    }
}
