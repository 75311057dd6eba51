# MariaDB, for databases.sh.

[[ -x /usr/sbin/mariadbd ]] || apt_install mariadb-server-core mariadb-client-core
mariadb_port=$(free_port)
mariadb_options=(--no-defaults --datadir="$databases/mariadb" --innodb-log-file-size=4M)

"${as_owner[@]}" mariadb-install-db "${mariadb_options[@]}" --skip-name-resolve --skip-test-db \
    --auth-root-authentication-method=normal >/dev/null
start_server MariaDB 'ready for connections' /usr/sbin/mariadbd "${mariadb_options[@]}" \
    --bind-address=127.0.0.1 --port="$mariadb_port" --socket="$databases/mariadb.sock" \
    --skip-name-resolve --max-connections=20

export RETRY_TEST_MARIADB_URL="mysql://root@127.0.0.1:$mariadb_port"
