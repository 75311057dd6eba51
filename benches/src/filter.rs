//! Picks rows by their labels.

#[derive(clap::Args)]
pub struct Filter {
    /// Measure only the rows whose label has this text, punctuation aside; may be repeated
    #[arg(long = "filter", short = 'f', value_name = "TEXT")]
    texts: Vec<String>,
}

impl Filter {
    pub fn admits(&self, label: &str) -> bool {
        self.texts.is_empty() || self.texts.iter().any(|text| slug(label).contains(&slug(text)))
    }
}

/// The label's words, in a form that needs no quoting in a shell.
pub fn slug(label: &str) -> String {
    let words = label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}
