#!/usr/bin/env bash
# steps.sh STEP [ARGUMENT]...: what `./dev trial` does inside a minimal root.
set -euo pipefail
# shellcheck source=/dev/null
source /run/trial/environment
export APT_CONFIG=/run/trial/apt.conf DEBIAN_FRONTEND=noninteractive

fail() {
    echo "trial: $*" >&2
    exit 1
}

# expect TEXT COMMAND...
expect() {
    local output
    output=$("${@:2}") || fail "'${*:2}' failed: $output"
    [[ $output == *"$1"* ]] || fail "'${*:2}' printed '$output', and not '$1'"
}

# start COMMAND...: returns once the queue manager that it runs is ready.
start() {
    local log
    log=$(mktemp)
    "$@" > >(tee "$log") 2>&1 &
    server=$!
    until grep -q 'Started queue manager' "$log"; do
        kill -0 "$server" 2>/dev/null || fail "'$*' ended before it had started a queue manager"
        sleep 0.2
    done
}

stop() {
    kill "$server"
    wait "$server" || fail "the queue manager ended with $?"
}

apt_get() {
    apt-get -qq --yes --no-install-recommends "$@" >/dev/null
}

add_user() {
    getent passwd visitor >/dev/null || useradd --create-home visitor
}

# The package

install_package() {
    apt_get update
    apt_get install /run/trial/quoin.deb
}

install_compiler() {
    apt_get install gcc libc6-dev make pkgconf cmake
}

use_commands() {
    start quoin serve QM1 --dev
    quoin put -m QM1 DEV.QUEUE.1 'Hello, world'
    expect 'CURDEPTH(1)' runmqsc QM1 <<<'DISPLAY QLOCAL(DEV.QUEUE.1) CURDEPTH'
    expect 'Hello, world' quoin get -m QM1 DEV.QUEUE.1
    stop
}

use_examples() {
    cp --recursive /opt/quoin/share/doc/quoin/examples/c examples
    cd examples
    make --silent put
    cmake -S . -B built --log-level=WARNING >/dev/null
    cmake --build built --target get >/dev/null
    start quoin serve QM1 --dev
    ./put DEV.QUEUE.1 QM1 <<<'from C'
    MQSERVER='DEV.APP.SVRCONN/TCP/127.0.0.1(1414)' expect 'from C' built/get DEV.QUEUE.1 QM1
    stop
}

# The root has no systemd, so these act as the unit does: as its user, and on its folder.
as_service=(setpriv --reuid=quoin --regid=quoin --init-groups env -C / QUOIN_DATA=/var/lib/quoin)

fill_service() {
    start "${as_service[@]}" quoin serve KEPT --dev
    "${as_service[@]}" quoin put --persistent DEV.QUEUE.1 'still here'
    stop
}

purge_and_install_again() {
    apt_get purge quoin
    [[ ! -e /opt/quoin && ! -L /usr/bin/runmqsc ]] || fail "purging left the programs"
    apt_get install /run/trial/quoin.deb
}

drain_service() {
    start "${as_service[@]}" quoin serve KEPT
    expect 'still here' "${as_service[@]}" quoin get DEV.QUEUE.1
    stop
}

# The clone

give_clone() {
    chown --recursive "$1:" "$(getent passwd "$1" | cut -d: -f6)/quoin"
}

enter_clone() {
    # The visitor reads what root has compiled, so that nothing is compiled twice.
    export CCACHE_DIR=/var/cache/ccache CCACHE_TEMPDIR=$HOME/.cache/ccache-temporary
    [[ $EUID -eq 0 ]] || export CCACHE_READONLY=1 CCACHE_NOSTATS=1
    # Node alone ignores the machine's authorities.
    export NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt
    mkdir -p ~/.m2
    rm -f ~/.m2/settings.xml
    [[ -z ${MAVEN_SETTINGS:-} ]] || ln -s "$MAVEN_SETTINGS" ~/.m2/settings.xml
    cd ~/quoin
}

dev() {
    enter_clone
    ./dev "$@"
}

first_message() {
    enter_clone
    start ./dev run "$@"
    PATH=$PWD/build/release/prefix/bin:$PATH
    quoin put -m QM1 DEV.QUEUE.1 'Hello, world'
    expect 'Hello, world' quoin get -m QM1 DEV.QUEUE.1
    expect 'CURDEPTH(0)' runmqsc QM1 <<<'DISPLAY QLOCAL(DEV.*) CURDEPTH'
    expect MQRC_NO_MSG_AVAILABLE quoin reason 2033
    stop
}

"$@"
