//! Real locks on a database file.

use std::time::Duration;

use retry_core::testing::Scope;
use retry_core::{retry, rolled_back};
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions};
use sqlx::{Connection, Executor, SqliteConnection};
use tempfile::TempDir;

use crate::verdicts::{IN_DOUBT, PERMANENT, ROLLED_BACK, code, verdicts};

/// A table `entries` with one row.
pub struct Database {
    options: SqliteConnectOptions,
    _directory: TempDir,
}

impl Database {
    pub async fn new() -> Self {
        let directory = tempfile::tempdir().unwrap();
        let file = SqliteConnectOptions::new().filename(directory.path().join("test.db"));
        let options = file.create_if_missing(true).busy_timeout(Duration::ZERO);
        let database = Self { options, _directory: directory };
        let schema = "CREATE TABLE entries (id INTEGER UNIQUE); INSERT INTO entries VALUES (1)";
        database.connection_after(schema).await;
        database
    }

    async fn connection_after(&self, sql: &'static str) -> SqliteConnection {
        let mut connection = SqliteConnection::connect_with(&self.options).await.unwrap();
        connection.execute(sql).await.unwrap();
        connection
    }

    pub async fn busy_error(&self) -> sqlx::Error {
        let _writer = self.connection_after("BEGIN IMMEDIATE").await;
        self.connection_after("SELECT 1").await.execute(INSERT).await.unwrap_err()
    }
}

const INSERT: &str = "INSERT INTO entries VALUES (NULL)";

#[retry(
    when = rolled_back,
    keep(own),
    on_retry = async |_, _| rival.execute("ROLLBACK").await.map(drop),
)]
async fn insert(own: &mut SqliteConnection, rival: &mut SqliteConnection) -> sqlx::Result<()> {
    let mut transaction = own.begin().await?;
    transaction.execute(INSERT).await?;
    transaction.commit().await
}

#[tokio::test]
async fn a_transaction_that_is_busy_at_its_write_or_its_commit_is_applied_once() {
    // A writer blocks the INSERT, and a reader blocks only the COMMIT.
    for lock in ["BEGIN IMMEDIATE", "BEGIN; SELECT * FROM entries"] {
        let database = Database::new().await;
        let mut own = database.connection_after("SELECT 1").await;
        let mut rival = database.connection_after(lock).await;

        let (result, retries) = Scope::new().run(insert(&mut own, &mut rival)).await;

        result.unwrap();
        let rows = own.fetch_all("SELECT * FROM entries").await.unwrap();
        assert_eq!((retries.len(), rows.len()), (1, 2), "{lock}");
    }
}

#[tokio::test]
async fn an_extended_busy_code_is_recognised() {
    let database = Database::new().await;
    let stale_snapshot = "PRAGMA journal_mode = WAL; BEGIN; SELECT * FROM entries";
    let mut reader = database.connection_after(stale_snapshot).await;
    let _writer = database.connection_after(INSERT).await;

    let error = reader.execute(INSERT).await.unwrap_err();
    assert_eq!((code(&error).as_str(), verdicts(error)), ("517", ROLLED_BACK));
}

#[tokio::test]
async fn a_locked_table_is_recognised() {
    let database = Database::new().await;
    let open_write = "PRAGMA journal_mode = WAL; BEGIN; INSERT INTO entries VALUES (2)";
    let mut writer = database.connection_after(open_write).await;

    let error = writer.execute("PRAGMA wal_checkpoint").await.unwrap_err();
    assert_eq!((code(&error).as_str(), verdicts(error)), ("6", ROLLED_BACK));
}

#[tokio::test]
async fn mistakes_are_permanent() {
    let database = Database::new().await;
    let mut connection = database.connection_after("SELECT 1").await;
    for sql in ["INSERT INTO entries VALUES (1)", "SELEKT", "SELECT 1 WHERE 0", "SELECT 'text'"] {
        let error = sqlx::query_scalar::<_, i64>(sql).fetch_one(&mut connection).await.unwrap_err();
        assert_eq!(verdicts(error), PERMANENT, "{sql}");
    }
}

#[tokio::test]
async fn a_full_pool_is_retried_and_a_closed_one_is_not() {
    let database = Database::new().await;
    let options = SqlitePoolOptions::new().max_connections(1);
    let pool = options.connect_with(database.options.clone()).await.unwrap();
    let held = pool.acquire().await.unwrap();

    tokio::time::pause();
    assert_eq!(verdicts(pool.begin().await.unwrap_err()), ROLLED_BACK);
    tokio::time::resume();

    drop(held);
    pool.close().await;
    assert_eq!(verdicts(pool.begin().await.unwrap_err()), PERMANENT);
}

#[tokio::test(start_paused = true)]
async fn an_attempt_that_timed_out_may_have_committed() {
    #[retry(when = rolled_back, timeout_ms = 10)]
    async fn commit_without_a_reply() -> sqlx::Result<()> {
        std::future::pending().await
    }

    let (result, retries) = Scope::new().run(commit_without_a_reply()).await;
    assert_eq!((retries.len(), verdicts(result.unwrap_err())), (0, IN_DOUBT));
}
