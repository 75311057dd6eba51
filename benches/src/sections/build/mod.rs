//! Compile time and binary size of generated applications.

mod source;

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use self::source::Style;
use crate::filter::Filter;
use crate::markdown::{heading, row, table, whole};
use crate::process;

const STYLES: [Style; 3] = [Style::Plain, Style::Attribute, Style::Backon];
const FUNCTIONS: [u32; 2] = [10, 1_000];

/// Cargo's name for a profile, and the directory that it builds into.
const PROFILES: [(&str, &str); 2] = [("dev", "debug"), ("release", "release")];

/// Each build is repeated, as one varies by a fifth, and the fastest counts.
const REPEATS: u32 = 3;

#[derive(Clone, Copy)]
struct Build {
    seconds: f64,
    kib: f64,
}

pub fn print(filter: &Filter) -> Result<()> {
    heading(
        "Compile time and binary size",
        "CPU seconds, of all cores, for an application of distinct async functions, built whole (not incrementally) on \
         dependencies that are already built, at best of three. Dependencies are timed apart, tokio included; retry-core \
         and backon have their default features. Sizes are of stripped binaries. **Bold** is \
         behind backon.",
    );
    for (profile, directory) in PROFILES {
        let label = |functions| format!("{directory}, {} functions", whole(functions));
        let sizes: Vec<_> = FUNCTIONS.into_iter().filter(|&n| filter.admits(&label(n))).collect();
        if sizes.is_empty() {
            continue;
        }
        let mut columns = Vec::new();
        for style in STYLES {
            columns.push(Application::new(style, profile, directory)?.measure(&sizes)?);
        }
        let labels = [format!("{directory}, dependencies")].into_iter();
        let labels = labels.chain(sizes.iter().map(|&functions| label(functions)));
        let rows = labels.enumerate().map(|(index, label)| {
            row(label, cells(std::array::from_fn(|style| columns[style][index])))
        });
        let [plain, ours, backon] = STYLES.map(Style::label);
        let [seconds, kib] = ["s", "KiB"].map(|unit| format!("{unit}: {plain}"));
        table(&["", &seconds, ours, backon, &kib, ours, backon], rows);
    }
    Ok(())
}

fn cells([plain, ours, backon]: [Build; 3]) -> [String; 6] {
    let seconds = |build: Build| format!("{:.2}", build.seconds);
    let bold_if = |behind, text| if behind { format!("**{text}**") } else { text };
    [
        seconds(plain),
        bold_if(ours.seconds > backon.seconds, seconds(ours)),
        seconds(backon),
        whole(plain.kib),
        bold_if(ours.kib > backon.kib, whole(ours.kib)),
        whole(backon.kib),
    ]
}

/// User and system time: fields 16 and 17 of proc_pid_stat(5), in hundredths of a second.
fn children_cpu_seconds() -> Result<f64> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    let (_, from_third_field) = stat.rsplit_once(')').context("no command name in stat")?;
    let ticks = from_third_field.split_whitespace().skip(13).take(2).map(str::parse::<f64>);
    Ok(ticks.sum::<Result<f64, _>>()? / 100.0)
}

struct Application {
    style: Style,
    profile: &'static str,
    profile_directory: &'static str,
    root: tempfile::TempDir,
}

impl Application {
    fn new(style: Style, profile: &'static str, profile_directory: &'static str) -> Result<Self> {
        let root = tempfile::tempdir_in(process::target_directory()?)?;
        fs::create_dir(root.path().join("src"))?;
        fs::write(root.path().join("Cargo.toml"), style.manifest())?;
        // Cargo keeps the versions that it finds here, and drops the crates it does not need.
        fs::copy(Path::new(process::PACKAGE).join("Cargo.lock"), root.path().join("Cargo.lock"))?;
        Ok(Self { style, profile, profile_directory, root })
    }

    /// The dependencies, under an application with no functions, and then each size.
    fn measure(&self, sizes: &[u32]) -> Result<Vec<Build>> {
        let mut builds = vec![self.build(0)?];
        for &functions in sizes {
            let mut fastest = self.build(functions)?;
            for _ in 1..REPEATS {
                fastest.seconds = fastest.seconds.min(self.build(functions)?.seconds);
            }
            builds.push(fastest);
        }
        Ok(builds)
    }

    fn build(&self, functions: u32) -> Result<Build> {
        let (root, target) = (self.root.path(), self.root.path().join("target"));
        fs::write(root.join("src/main.rs"), self.style.program(functions))?;
        let mut cargo = process::cargo_build(root, &target);
        cargo.args(["--offline", "--profile", self.profile]).env("CARGO_INCREMENTAL", "0");
        let before = children_cpu_seconds()?;
        process::output(&mut cargo)?;
        let seconds = children_cpu_seconds()? - before;

        let binary = target.join(self.profile_directory).join("application");
        let attempts = process::numbers(&mut Command::new(&binary))?;
        ensure!(attempts == [f64::from(functions)], "not every function ran once");
        let stripped = root.join("stripped");
        process::output(Command::new("strip").arg("-o").arg(&stripped).arg(&binary))?;
        Ok(Build { seconds, kib: (fs::metadata(stripped)?.len() as f64 / 1024.0).round() })
    }
}
