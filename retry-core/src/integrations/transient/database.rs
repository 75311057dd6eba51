//! What a database's error says: whether it may pass, and what became of the transaction.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Failure {
    /// It may pass, and the transaction had no effect.
    RolledBack,
    /// It may pass, but a COMMIT may have gone through.
    InDoubt,
    Permanent,
}

impl Failure {
    /// PostgreSQL and MySQL give a SQLSTATE, which has five characters and may be all digits.
    /// SQLite gives an extended result code, which has at most four.
    pub(super) fn of_code(code: &str, message: &str) -> Self {
        match code {
            "08P01" => Self::of_protocol_violation(message),
            _ if code.len() == 5 => Self::of_sqlstate(code),
            _ => code.parse().map_or(Self::Permanent, Self::of_sqlite_code),
        }
    }

    /// For the errors whose SQLSTATE is missing, or shared with errors of another kind.
    pub(super) fn of_mysql_number(number: u16, message: &str) -> Option<Self> {
        Some(match number {
            1040 // too many connections
            | 1203 // too many for this user
            | 1205 // lock wait timeout
            => Self::RolledBack,
            // A user's limit. One on queries refuses the ROLLBACK too, and the next BEGIN commits.
            1226 if message.contains("_connections") => Self::RolledBack,
            1226 => Self::InDoubt,
            // MariaDB's "connection was killed".
            1927 => Self::InDoubt,
            1043 // bad handshake
            | 1153 // packet too large
            | 1251 // authentication protocol not supported
            => Self::Permanent,
            _ => return None,
        })
    }

    fn of_sqlstate(sqlstate: &str) -> Self {
        match sqlstate {
            "40001" // serialization failure; a deadlock in MySQL
            | "40P01" // deadlock
            | "55P03" // lock not available
            | "25P03" // idle in a transaction for too long
            | "57P05" // idle between transactions for too long
            | "53300" // too many connections
            | "57P03" // starting up or shutting down
            | "08001" // could not connect
            | "08004" // connection rejected
            => Self::RolledBack,
            "57P01" // connection ended by an administrator
            | "57P02" // another server process crashed
            | "08000" // connection exception
            | "08003" // connection does not exist
            | "08006" // connection failure
            | "08S01" // communication link failure
            | "08007" // transaction resolution unknown
            | "40003" // statement completion unknown
            => Self::InDoubt,
            _ => Self::Permanent,
        }
    }

    /// PgBouncer gives this code to its own errors, a wrong password too, so the text decides.
    fn of_protocol_violation(message: &str) -> Self {
        const NEVER_REACHED_A_SERVER: &[&str] = &[
            "client_login_timeout",
            "no more connections allowed",
            "query_wait_timeout",
            "server login has been failing",
        ];
        const LOST_ITS_SERVER: &[&str] = &[
            "client_idle_timeout",
            "idle transaction timeout",
            "server conn crashed?",
            "server connection closed",
        ];
        let is_among = |starts: &[&str]| starts.iter().any(|start| message.starts_with(start));
        if is_among(NEVER_REACHED_A_SERVER) {
            Self::RolledBack
        } else if is_among(LOST_ITS_SERVER) {
            Self::InDoubt
        } else {
            Self::Permanent
        }
    }

    fn of_sqlite_code(extended: u16) -> Self {
        const BUSY: u8 = 5;
        const LOCKED: u8 = 6;
        let [primary, _detail] = extended.to_le_bytes();
        if matches!(primary, BUSY | LOCKED) { Self::RolledBack } else { Self::Permanent }
    }
}
