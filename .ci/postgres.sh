# Sourcing it starts a throw-away PostgreSQL on loopback, until the shell exits.

compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || apt_install postgresql
need python3
postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort --version-sort | tail -n 1)
postgres_port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
# Not under TMPDIR, which the server's user may be unable to enter.
postgres_data=$(mktemp -d /tmp/retry-postgres.XXXXXX)

# The server refuses to run as root.
as_owner=()
if ((EUID == 0)); then
    chown postgres "$postgres_data"
    as_owner=(runuser --user postgres --)
fi

postgres_tool() {
    (cd / && "${as_owner[@]}" "$postgres_bin/$1" --pgdata "$postgres_data" "${@:2}" >/dev/null)
}

trap 'postgres_tool pg_ctl stop --mode immediate || true; rm -rf "$postgres_data"' EXIT
postgres_tool initdb --username postgres --auth trust --encoding UTF8 --locale C --no-sync
postgres_tool pg_ctl start --wait --log "$postgres_data/log" \
    --options "-h 127.0.0.1 -p $postgres_port -k '' -c fsync=off" ||
    fail "PostgreSQL did not start: $(cat "$postgres_data/log")"

export RETRY_TEST_POSTGRES_URL="postgres://postgres@127.0.0.1:$postgres_port/postgres"
