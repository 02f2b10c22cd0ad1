# start_mysql FOLDER: run a throwaway MySQL 8.4 on loopback as a job of this shell, and set mysql_url.
start_mysql() {
    local home="${XDG_CACHE_HOME:-$HOME/.cache}/formcenter/mysql-8.4" port
    if [ ! -x "$home/bin/mysqladmin" ]; then
        micromamba create --yes --quiet --prefix "$home" --channel conda-forge mysql-server=8.4 mysql-client=8.4
    fi
    port=$(python -c 'from benchmarks.process import free_port; print(free_port())')
    local server=("$home/bin/mysqld" --no-defaults --user="$(id -un)" --datadir="$1" --log-error="$1.log")
    local client=(--no-defaults --user=root --socket="$1.sock")

    "${server[@]}" --initialize-insecure
    # Nothing here has to survive a power cut, and not waiting for the disk saves minutes.
    "${server[@]}" --bind-address=127.0.0.1 --port="$port" --socket="$1.sock" --mysqlx=OFF --skip-log-bin \
        --innodb-flush-log-at-trx-commit=0 --innodb-doublewrite=OFF --performance-schema=OFF \
        --max-connections=500 &
    for _ in $(seq 120); do
        if "$home/bin/mysqladmin" "${client[@]}" create formcenter 2>/dev/null; then
            mysql_url="mysql://root@127.0.0.1:$port"
            return
        fi
        sleep 0.5
    done
    cat "$1.log" >&2
    return 1
}
