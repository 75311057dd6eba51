//! Prints tables and the figures in them.

pub fn heading(title: &str, introduction: &str) {
    println!("\n## {title}\n\n{introduction}");
}

/// The first column holds labels and the others figures. Without rows, prints nothing.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    let mut rows = rows.into_iter().peekable();
    if rows.peek().is_some() {
        println!("\n| {} |\n|---|{}", header.join(" | "), "--:|".repeat(header.len() - 1));
        rows.for_each(|row| println!("| {} |", row.join(" | ")));
    }
}

pub fn row<const N: usize>(label: impl Into<String>, cells: [String; N]) -> Vec<String> {
    std::iter::once(label.into()).chain(cells).collect()
}

/// Rounded, with thousands separated.
pub fn whole(number: impl Into<f64>) -> String {
    let number = number.into().round() as i64;
    let mut digits = number.abs().to_string();
    for position in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(position, ',');
    }
    if number < 0 { format!("-{digits}") } else { digits }
}

pub fn verdict(figure: String, met: bool) -> String {
    if met { format!("{figure}, met") } else { format!("**{figure}, missed**") }
}

/// The verdict on `ours / theirs`, where less is better. A filter may have left no peer.
pub fn ratio_at_most(target: f64, ours: f64, theirs: Option<f64>) -> String {
    theirs.map_or(ABSENT.to_owned(), |theirs| {
        verdict(format!("{:.3}×", ours / theirs), ours / theirs <= target)
    })
}

pub const ABSENT: &str = "–";
