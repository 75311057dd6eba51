//! sqlx against SQLite, and against the servers that `.ci/databases.sh` starts.

mod chains;
mod connecting;
mod mariadb;
mod pgbouncer;
mod postgres;
mod postgres_server;
mod settings;
mod sqlite;
mod verdicts;

use sqlx::AssertSqlSafe as run_time_sql;
