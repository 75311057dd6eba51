//! Draws the requests of each second, with and without a throttle.

use std::path::Path;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::peers::{self, Run};
use crate::clients::Client;
use crate::model::api::Fate;
use crate::model::cases::PLAIN;
use crate::model::load::Load;
use crate::{markdown, process};

const FILE: &str = "docs/throttle.svg";
const SECONDS: usize = 110;

pub fn print() -> Result<()> {
    let path = Path::new(process::PACKAGE).join("../..").join(FILE);
    let root = SVGBackend::new(&path, (900, 560)).into_drawing_area();
    root.fill(&WHITE)?;
    let loads = [("5,000 calls at once", Load::AllAtOnce), ("By 200 workers", Load::Pool)];
    for (row, (load_name, load)) in root.split_evenly((2, 1)).iter().zip(loads) {
        let clients =
            [("no throttle", Client::Unthrottled), ("with a throttle", Client::Throttled)];
        for (area, (client_name, client)) in row.split_evenly((1, 2)).iter().zip(clients) {
            let run = peers::run(client, &PLAIN, load);
            let title = format!("{load_name}, {client_name}: {} lost", markdown::whole(run.lost));
            draw(area, &title, &run)?;
        }
    }
    root.present()?;
    markdown::heading("Over time", &format!("![Requests offered, accepted and refused]({FILE})"));
    Ok(())
}

fn draw(area: &DrawingArea<SVGBackend<'_>, Shift>, title: &str, run: &Run) -> Result<()> {
    // The scale is logarithmic, so a count of zero is drawn on the axis, just below 1.
    const FLOOR: f64 = 0.7;
    let mut chart = ChartBuilder::on(area)
        .caption(title, ("sans-serif", 19))
        .margin(10)
        .x_label_area_size(22)
        .y_label_area_size(66)
        .build_cartesian_2d(0..SECONDS, (FLOOR..10_000.0).log_scale())?;
    chart
        .configure_mesh()
        .disable_mesh()
        .x_labels(6)
        .y_desc("requests a second")
        .x_label_formatter(&|x| format!("{x} s"))
        .y_label_formatter(&|y| markdown::whole(*y))
        .label_style(("sans-serif", 15))
        .draw()?;

    let refusals = [Fate::FirstWave, Fate::Refused];
    for (label, fates, style) in [
        (
            "offered",
            &[Fate::Accepted, Fate::FirstWave, Fate::Refused][..],
            RGBColor(190, 190, 190).stroke_width(5),
        ),
        ("accepted", &[Fate::Accepted], RGBColor(30, 90, 170).stroke_width(2)),
        ("refused", &refusals, RGBColor(200, 60, 40).stroke_width(1)),
    ] {
        let counted = || run.requests.iter().filter(|request| fates.contains(&request.fate));
        let count = |second| counted().filter(|request| request.arrived as usize == second).count();
        let points = (0..SECONDS).map(|second| (second, (count(second) as f64).max(FLOOR)));
        chart
            .draw_series(LineSeries::new(points, style))?
            .label(label)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    Ok(legend.position(SeriesLabelPosition::UpperRight).label_font(("sans-serif", 15)).draw()?)
}
