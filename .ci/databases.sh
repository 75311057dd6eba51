# Sourcing it starts throw-away database servers on loopback, until the shell exits.

need python3
free_port() {
    python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# Not under TMPDIR, which the servers' user may be unable to enter.
databases=$(mktemp -d /tmp/retry-databases.XXXXXX)
server_processes=()
trap 'kill "${server_processes[@]}" && wait; rm -rf "$databases"' EXIT

# The servers refuse to run as root.
as_owner=(env --chdir "$databases")
if ((EUID == 0)); then
    chown nobody "$databases"
    as_owner+=(setpriv --reuid nobody --regid nogroup --clear-groups)
fi

# start_server NAME READY_TEXT COMMAND...: returns once the server has logged READY_TEXT.
start_server() {
    local log="$databases/$1.log" give_up=$((SECONDS + 60))
    "${as_owner[@]}" "${@:3}" &>"$log" &
    server_processes+=($!)
    until grep --quiet --no-messages "$2" "$log"; do
        kill -0 $! && ((SECONDS < give_up)) || fail "$1 did not start: $(cat "$log")"
        sleep 0.1
    done
}

source .ci/postgres.sh
source .ci/pgbouncer.sh
source .ci/mariadb.sh
