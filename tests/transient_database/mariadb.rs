//! The MariaDB server that `RETRY_TEST_MARIADB_URL` names, whose errors go by their number.

use sqlx::mysql::{MySqlConnectOptions, MySqlDatabaseError, MySqlSslMode};
use sqlx::{Connection, Executor, MySqlConnection};
use tokio::sync::Mutex;

use crate::settings::setting;
use crate::verdicts::{IN_DOUBT, PERMANENT, ROLLED_BACK, Verdicts, verdicts};

/// One test takes every connection.
static TURN: Mutex<()> = Mutex::const_new(());

fn root() -> MySqlConnectOptions {
    let options: MySqlConnectOptions = setting("RETRY_TEST_MARIADB_URL").parse().unwrap();
    options.ssl_mode(MySqlSslMode::Disabled)
}

async fn connection_after(sql: String) -> MySqlConnection {
    let mut connection = MySqlConnection::connect_with(&root()).await.unwrap();
    connection.execute(crate::run_time_sql(sql)).await.unwrap();
    connection
}

async fn user_with(name: &str, limit: &str) -> MySqlConnectOptions {
    let create = format!("CREATE OR REPLACE USER {name} WITH {limit}; FLUSH USER_RESOURCES");
    connection_after(create).await.close().await.unwrap();
    root().username(name)
}

fn judged(error: sqlx::Error) -> (u16, Verdicts) {
    let reply = error.as_database_error().unwrap_or_else(|| panic!("{error:?}"));
    (reply.downcast_ref::<MySqlDatabaseError>().number(), verdicts(error))
}

async fn connect_until_refused(options: &MySqlConnectOptions) -> sqlx::Error {
    let mut held = Vec::new();
    let error = loop {
        match MySqlConnection::connect_with(options).await {
            Ok(connection) => held.push(connection),
            Err(error) => break error,
        }
    };
    for connection in held {
        connection.close().await.unwrap();
    }
    error
}

#[tokio::test]
#[ignore = "needs MariaDB"]
async fn a_full_server_is_rolled_back() {
    let _turn = TURN.lock().await;
    assert_eq!(judged(connect_until_refused(&root()).await), (1040, ROLLED_BACK));
}

#[tokio::test]
#[ignore = "needs MariaDB"]
async fn a_users_limit_on_connections_is_rolled_back() {
    let _turn = TURN.lock().await;
    let user = user_with("few_connections", "MAX_USER_CONNECTIONS 1").await;
    assert_eq!(judged(connect_until_refused(&user).await), (1226, ROLLED_BACK));
}

#[tokio::test]
#[ignore = "needs MariaDB"]
async fn a_users_limit_on_queries_is_in_doubt_as_it_refuses_the_rollback_too() {
    let _turn = TURN.lock().await;
    let user = user_with("few_queries", "MAX_QUERIES_PER_HOUR 3").await;
    let mut connection = MySqlConnection::connect_with(&user).await.unwrap();
    while connection.execute("SELECT 1").await.is_ok() {}

    assert_eq!(judged(connection.execute("ROLLBACK").await.unwrap_err()), (1226, IN_DOUBT));
}

#[tokio::test]
#[ignore = "needs MariaDB"]
async fn a_lock_wait_timeout_is_rolled_back() {
    let _turn = TURN.lock().await;
    let setup = "CREATE OR REPLACE DATABASE locks; CREATE TABLE locks.one (id INT) SELECT 1 AS id;
                 BEGIN; UPDATE locks.one SET id = 2";
    let _holder = connection_after(setup.into()).await;
    let mut waiter = connection_after("SET innodb_lock_wait_timeout = 0".into()).await;

    let error = waiter.execute("UPDATE locks.one SET id = 3").await.unwrap_err();
    assert_eq!(judged(error), (1205, ROLLED_BACK));
}

#[tokio::test]
#[ignore = "needs MariaDB"]
async fn the_number_decides_before_the_sqlstate() {
    let _turn = TURN.lock().await;
    let mut connection = connection_after("SELECT 1".into()).await;
    for (number, sqlstate, expected) in [
        (1213, "40001", ROLLED_BACK),
        (1203, "42000", ROLLED_BACK),
        (1053, "08S01", IN_DOUBT),
        (1927, "70100", IN_DOUBT),
        (1153, "08S01", PERMANENT),
        (1251, "08004", PERMANENT),
        (1064, "42000", PERMANENT),
    ] {
        let signal = format!(
            "SIGNAL SQLSTATE '{sqlstate}' SET MYSQL_ERRNO = {number}, MESSAGE_TEXT = '1205: text'"
        );
        let error = connection.execute(crate::run_time_sql(signal)).await.unwrap_err();
        assert_eq!(judged(error), (number, expected));
    }
}
