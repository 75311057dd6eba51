# PgBouncer in front of that PostgreSQL, for databases.sh.

need /usr/sbin/pgbouncer pgbouncer
pgbouncer_port=$(free_port)
# A test listens here, between the two, to cut the connection.
relay_port=$(free_port)

cat >"$databases/pgbouncer.ini" <<INI
[databases]
one_server = host=127.0.0.1 port=$postgres_port dbname=postgres pool_size=1
relayed = host=127.0.0.1 port=$relay_port dbname=postgres connect_query='SET search_path = retry_pgbouncer'

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = $pgbouncer_port
unix_socket_dir =
auth_type = trust
auth_file = pgbouncer.users
admin_users = postgres
ignore_startup_parameters = extra_float_digits
pool_mode = transaction
max_client_conn = 20
server_login_retry = 1
INI
echo '"postgres" ""' >"$databases/pgbouncer.users"
chmod a+r "$databases"/pgbouncer.*
start_server PgBouncer 'process up' /usr/sbin/pgbouncer pgbouncer.ini

export RETRY_TEST_PGBOUNCER_URL="postgres://postgres@127.0.0.1:$pgbouncer_port"
export RETRY_TEST_PGBOUNCER_RELAY_PORT=$relay_port
