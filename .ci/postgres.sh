# PostgreSQL, for databases.sh.

compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || apt_install postgresql
postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort --version-sort | tail -n 1)
postgres_port=$(free_port)

"${as_owner[@]}" "$postgres_bin/initdb" --pgdata postgres --username postgres --auth trust \
    --encoding UTF8 --locale C --no-sync >/dev/null
start_server PostgreSQL 'ready to accept connections' \
    "$postgres_bin/postgres" -D postgres -h 127.0.0.1 -p "$postgres_port" -k '' -c fsync=off

export RETRY_TEST_POSTGRES_URL="postgres://postgres@127.0.0.1:$postgres_port/postgres"
