//! Where the servers are.

pub fn setting(variable: &str) -> String {
    std::env::var(variable)
        .unwrap_or_else(|_| panic!("{variable} is not set: see .ci/databases.sh"))
}
