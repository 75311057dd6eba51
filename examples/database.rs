//! Repeats a transaction while another writer holds SQLite's lock. An overdraft is not retried.
//!
//! `cargo run --example database --features database`

use std::time::Duration;

use retry_core::{retry, rolled_back};
use sqlx::SqlitePool;
use sqlx::sqlite::SqliteConnectOptions;

#[retry(
    tries = 10,
    base_ms = 50,
    when = rolled_back,
    on_retry = |error, retry| println!("{error}: waiting {:.0?}", retry.wait),
)]
async fn transfer(pool: &SqlitePool, from: &str, to: &str, amount: i64) -> sqlx::Result<()> {
    let mut transaction = pool.begin().await?;
    for (name, change) in [(from, -amount), (to, amount)] {
        let update = sqlx::query("UPDATE accounts SET balance = balance + ? WHERE name = ?");
        update.bind(change).bind(name).execute(&mut *transaction).await?;
    }
    transaction.commit().await
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let directory = tempfile::tempdir()?;
    let file = SqliteConnectOptions::new().filename(directory.path().join("bank.db"));
    // Otherwise SQLite itself waits five seconds for the lock.
    let options = file.create_if_missing(true).busy_timeout(Duration::ZERO);
    let pool = SqlitePool::connect_with(options).await?;
    let schema = "CREATE TABLE accounts (name TEXT, balance INTEGER CHECK (balance >= 0));
                  INSERT INTO accounts VALUES ('ada', 100), ('bob', 100)";
    sqlx::raw_sql(schema).execute(&pool).await?;

    let other_writer = pool.begin_with("BEGIN IMMEDIATE").await?;
    tokio::spawn(async {
        tokio::time::sleep(Duration::from_millis(300)).await;
        other_writer.rollback().await
    });

    for amount in [30, 500] {
        match transfer(&pool, "ada", "bob", amount).await {
            Ok(()) => println!("moved {amount}"),
            Err(error) => println!("did not move {amount}: {error}"),
        }
    }
    let balances: Vec<(String, i64)> =
        sqlx::query_as("SELECT name, balance FROM accounts").fetch_all(&pool).await?;
    println!("{balances:?}");
    pool.close().await;
    Ok(())
}
