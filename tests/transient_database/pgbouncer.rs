//! PgBouncer gives every error of its own the SQLSTATE 08P01. `.ci/pgbouncer.sh` has its settings.

use std::time::Duration;

use retry_core::{Policy, rolled_back};
use sqlx::postgres::PgConnectOptions;
use sqlx::{Connection, Executor, PgConnection};
use tokio::net::TcpListener;
use tokio::sync::Mutex;
use tokio::time::timeout;

use crate::postgres::{deposit_one, final_balances};
use crate::postgres_server::{accounts, connect, lose_commit_replies, options_from};
use crate::settings::setting;
use crate::verdicts::{IN_DOUBT, PERMANENT, ROLLED_BACK, Verdicts, code, verdicts};

/// One test takes every connection.
static TURN: Mutex<()> = Mutex::const_new(());

fn database(name: &str) -> PgConnectOptions {
    options_from("RETRY_TEST_PGBOUNCER_URL").database(name)
}

#[track_caller]
fn assert_error(error: sqlx::Error, message: &str, expected: Verdicts) {
    assert!(error.to_string().contains(message), "{error}");
    assert_eq!((code(&error).as_str(), verdicts(error)), ("08P01", expected));
}

/// Gives the error and the balance, and leaves PgBouncer with no way to its server.
async fn deposit_on_a_server_that_dies_during_commit() -> (sqlx::Error, i32) {
    let direct = accounts("retry_pgbouncer").await;
    let address = format!("127.0.0.1:{}", setting("RETRY_TEST_PGBOUNCER_RELAY_PORT"));
    let relay = lose_commit_replies(TcpListener::bind(address).await.unwrap(), &direct);
    let pooled = database("relayed");

    // The tries outlast PgBouncer's memory of a server that an earlier test took away.
    let policy = Policy::new().tries(100).max_wait_ms(200);
    let error = policy.run_when(|| deposit_one(&pooled), rolled_back).await.unwrap_err();
    relay.abort();
    (error, final_balances(&direct).await[0])
}

async fn set_query_wait_timeout(seconds: u32) {
    let command = crate::run_time_sql(format!("SET query_wait_timeout = {seconds}"));
    connect(&database("pgbouncer")).await.execute(command).await.unwrap();
}

#[tokio::test]
#[ignore = "needs PgBouncer"]
async fn a_server_that_crashes_during_commit_is_not_repeated_under_rolled_back() {
    let _turn = TURN.lock().await;
    let (error, balance) = deposit_on_a_server_that_dies_during_commit().await;

    assert_error(error, "server conn crashed?", IN_DOUBT);
    assert_eq!(balance, 101);
}

#[tokio::test]
#[ignore = "needs PgBouncer"]
async fn a_query_that_waited_too_long_for_a_server_is_rolled_back() {
    let _turn = TURN.lock().await;
    let mut holder = connect(&database("one_server")).await;
    let mut waiter = connect(&database("one_server")).await;
    holder.execute("BEGIN").await.unwrap();

    set_query_wait_timeout(1).await;
    let error = waiter.execute("BEGIN").await.unwrap_err();
    set_query_wait_timeout(120).await;

    assert_error(error, "query_wait_timeout", ROLLED_BACK);
}

#[tokio::test]
#[ignore = "needs PgBouncer"]
async fn a_full_pooler_is_rolled_back() {
    let _turn = TURN.lock().await;
    let mut held = Vec::new();
    let error = loop {
        match PgConnection::connect_with(&database("one_server")).await {
            Ok(connection) => held.push(connection),
            Err(error) => break error,
        }
    };
    for connection in held {
        connection.close().await.unwrap();
    }
    assert_error(error, "no more connections allowed", ROLLED_BACK);
}

#[tokio::test]
#[ignore = "needs PgBouncer"]
async fn a_server_that_cannot_be_reached_is_rolled_back() {
    let _turn = TURN.lock().await;
    deposit_on_a_server_that_dies_during_commit().await;

    // Clients are queued until PgBouncer has found out.
    let error = loop {
        let pooled = database("relayed");
        if let Ok(result) = timeout(Duration::from_millis(200), deposit_one(&pooled)).await {
            break result.unwrap_err();
        }
    };
    assert_error(error, "server login has been failing", ROLLED_BACK);
}

#[tokio::test]
#[ignore = "needs PgBouncer"]
async fn a_mistake_in_the_url_is_permanent() {
    let _turn = TURN.lock().await;
    let error = PgConnection::connect_with(&database("misspelt")).await.unwrap_err();
    assert_error(error, "no such database", PERMANENT);
}
