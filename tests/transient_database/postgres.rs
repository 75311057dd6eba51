//! Real conflicts and lost connections.

use std::sync::{Arc, Mutex};

use retry_core::testing::Scope;
use retry_core::{Policy, retry, rolled_back, transient};
use sqlx::postgres::PgConnectOptions;
use sqlx::{Connection, Executor, PgConnection};
use tokio::sync::Barrier;
use tokio::task::JoinSet;

use crate::postgres_server::{
    accounts, connect, server, through_a_proxy_that_loses_commit_replies,
};
use crate::verdicts::{IN_DOUBT, PERMANENT, ROLLED_BACK, code, verdicts};

#[derive(Clone, Copy)]
struct Transfer {
    from: i32,
    to: i32,
    amount: i32,
}

/// Where the first attempts wait for one another, so that they are sure to collide.
#[derive(Clone, Copy, PartialEq)]
enum Meet {
    AfterReading,
    BetweenWrites,
}

struct Race {
    options: PgConnectOptions,
    meet: Meet,
    barrier: Barrier,
    retried_codes: Mutex<Vec<String>>,
}

impl Race {
    /// Gives the SQLSTATE of each retry.
    async fn run(options: &PgConnectOptions, meet: Meet, transfers: &[Transfer]) -> Vec<String> {
        let barrier = Barrier::new(transfers.len());
        let race =
            Self { options: options.clone(), meet, barrier, retried_codes: Mutex::default() };
        let race = Arc::new(race);
        let mut tasks = JoinSet::new();
        for &transfer in transfers {
            let race = race.clone();
            tasks.spawn(async move {
                race.transfer(transfer).await.unwrap();
            });
        }
        tasks.join_all().await;
        race.retried_codes.lock().unwrap().clone()
    }

    #[retry(
        tries = 200,
        base_ms = 2,
        max_wait_ms = 200,
        attempt = attempt,
        when = rolled_back,
        on_retry = |error, _| self.retried_codes.lock().unwrap().push(code(error)),
    )]
    async fn transfer(&self, order: Transfer) -> sqlx::Result<()> {
        let mut connection = connect(&self.options).await;
        let mut transaction = connection.begin().await?;
        let balances = balances(&mut transaction).await?;
        let steps = [
            (Meet::AfterReading, order.from, -order.amount),
            (Meet::BetweenWrites, order.to, order.amount),
        ];
        for (point, id, change) in steps {
            if attempt == 1 && point == self.meet {
                self.barrier.wait().await;
            }
            let update = sqlx::query("UPDATE accounts SET balance = $1 WHERE id = $2");
            transaction.execute(update.bind(balances[id as usize] + change).bind(id)).await?;
        }
        transaction.commit().await
    }
}

async fn balances(connection: &mut PgConnection) -> sqlx::Result<Vec<i32>> {
    sqlx::query_scalar("SELECT balance FROM accounts ORDER BY id").fetch_all(connection).await
}

pub async fn final_balances(options: &PgConnectOptions) -> Vec<i32> {
    balances(&mut connect(options).await).await.unwrap()
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn conflicting_transfers_are_each_applied_once() {
    let options = accounts("retry_conflicts").await;
    let transfers: Vec<_> =
        (0..8).map(|n| Transfer { from: n % 4, to: (n + 1) % 4, amount: n + 1 }).collect();

    let retried = Race::run(&options, Meet::AfterReading, &transfers).await;

    assert!(retried.iter().any(|code| code == "40001"), "{retried:?}");
    assert_eq!(final_balances(&options).await, [106, 98, 98, 98]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn deadlocked_transfers_are_each_applied_once() {
    let options = accounts("retry_deadlock").await;
    let transfers =
        [Transfer { from: 0, to: 1, amount: 30 }, Transfer { from: 1, to: 0, amount: 5 }];

    let retried = Race::run(&options, Meet::BetweenWrites, &transfers).await;

    assert!(retried.iter().any(|code| code == "40P01"), "{retried:?}");
    assert_eq!(final_balances(&options).await, [75, 125, 100, 100]);
}

pub async fn deposit_one(options: &PgConnectOptions) -> sqlx::Result<()> {
    let mut connection = PgConnection::connect_with(options).await?;
    let mut transaction = connection.begin().await?;
    transaction.execute("UPDATE accounts SET balance = balance + 1 WHERE id = 0").await?;
    transaction.commit().await
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_commit_whose_reply_is_lost_is_not_repeated_under_rolled_back() {
    let options = accounts("retry_lost_commit").await;
    let proxied = through_a_proxy_that_loses_commit_replies(&options).await;

    let error = Policy::new().run_when(|| deposit_one(&proxied), rolled_back).await.unwrap_err();

    assert_eq!(verdicts(error), IN_DOUBT);
    assert_eq!(final_balances(&options).await[0], 101);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_commit_whose_reply_is_lost_is_repeated_under_transient() {
    let options = accounts("retry_repeated_commit").await;
    let proxied = through_a_proxy_that_loses_commit_replies(&options).await;

    let deposit = Policy::new().run_when(|| deposit_one(&proxied), transient);
    Scope::new().run(deposit).await.0.unwrap_err();

    assert_eq!(final_balances(&options).await[0], 103);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_terminated_connection_is_in_doubt() {
    let options = server();
    let terminate = "SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(60)";

    let error = connect(&options).await.execute(terminate).await.unwrap_err();
    assert_eq!((code(&error).as_str(), verdicts(error)), ("57P01", IN_DOUBT));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn each_sqlstate_has_its_verdicts() {
    let options = server();
    let mut connection = connect(&options).await;
    for (sqlstates, expected) in [
        (&["40001", "40P01", "53300", "57P03", "08001", "08004"][..], ROLLED_BACK),
        (&["57P01", "57P02", "08000", "08003", "08006", "08007", "08S01", "40003"], IN_DOUBT),
        (&["23505", "23503", "42601", "08P01", "40002", "57014"], PERMANENT),
        // Read as SQLite's extended codes, these would be busy and locked.
        (&["42501", "22021", "22022", "00005"], PERMANENT),
    ] {
        for &sqlstate in sqlstates {
            let raise = format!("DO $$ BEGIN RAISE SQLSTATE '{sqlstate}'; END $$");
            let error = connection.execute(crate::run_time_sql(raise)).await.unwrap_err();
            assert_eq!((code(&error).as_str(), verdicts(error)), (sqlstate, expected));
        }
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_lock_that_is_not_available_is_rolled_back() {
    let options = accounts("retry_locks").await;
    let lock = "BEGIN; SELECT * FROM accounts FOR UPDATE NOWAIT";
    let mut holder = connect(&options).await;
    holder.execute(lock).await.unwrap();

    let error = connect(&options).await.execute(lock).await.unwrap_err();
    assert_eq!((code(&error).as_str(), verdicts(error)), ("55P03", ROLLED_BACK));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_session_ended_as_idle_is_rolled_back() {
    let mut observer = connect(&server()).await;
    for (go_idle, expected) in [
        ("SET idle_session_timeout = 1", "57P05"),
        ("BEGIN; SET idle_in_transaction_session_timeout = 1", "25P03"),
    ] {
        let mut idle = connect(&server()).await;
        let process = sqlx::query_scalar("SELECT pg_backend_pid()").fetch_one(&mut idle);
        let process: i32 = process.await.unwrap();
        idle.execute(go_idle).await.unwrap();
        let sessions = || sqlx::query("SELECT FROM pg_stat_activity WHERE pid = $1").bind(process);
        while observer.fetch_optional(sessions()).await.unwrap().is_some() {}

        let error = idle.execute("COMMIT").await.unwrap_err();
        assert_eq!((code(&error).as_str(), verdicts(error)), (expected, ROLLED_BACK));
    }
}
