//! The same tests against sqlx 0.8.

extern crate sqlx_0_8 as sqlx;

mod chains;
mod connecting;
mod mariadb;
mod pgbouncer;
mod postgres;
mod postgres_server;
mod settings;
mod sqlite;
mod verdicts;

fn run_time_sql(sql: String) -> &'static str {
    sql.leak()
}
