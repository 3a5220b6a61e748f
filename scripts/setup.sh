# shellcheck shell=bash
# Part of ./dev: getting packages, tools and builds ready.

: "${root:?}"
jobs=${QUOIN_JOBS:-$(nproc)}
venv=$root/build/venv

say() {
    printf '==> %s\n' "$*" >&2
}

fail() {
    printf 'dev: %s\n' "$*" >&2
    exit 2
}

as_root() {
    if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

apt_install() {
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "$@" >/dev/null
}

# need_packages JOB...: installs what packages.txt lists for these jobs, where it is missing.
need_packages() {
    local package job installed missing=()
    if ! command -v dpkg-query >/dev/null; then
        say "This is not Debian: install the equivalents of scripts/packages.txt yourself"
        return
    fi
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n')
    while read -r package job; do
        if [[ -n $package && $package != '#'* && " $* " == *" ${job:-build} "* ]] &&
            ! grep -qxF "installed $package" <<<"$installed"; then
            missing+=("$package")
        fi
    done <"$root/scripts/packages.txt"
    [[ ${#missing[@]} -gt 0 ]] || return 0

    [[ $EUID -eq 0 ]] || command -v sudo >/dev/null ||
        fail "as root, run: apt-get install ${missing[*]}"
    say "Installing ${missing[*]}"
    as_root apt-get update -qq
    apt_install "${missing[@]}"
}

# Earlier versions can commit entries unsafely.
is_safe_raft() {
    dpkg --compare-versions "${1:-0}" ge 0.22.1~
}

has_raft() {
    is_safe_raft "$(dpkg-query --show --showformat='${Version}' libraft-dev 2>/dev/null)"
}

# Prints the address of the mirror from which apt takes Debian 12.
debian_mirror() {
    local mirrors
    # shellcheck disable=SC2016 # The variable is apt's.
    mirrors=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm')
    [[ -n $mirrors ]] && echo "${mirrors%%$'\n'*}"
}

# Reads the backports of the mirror that is in use, without adding them to the system's sources.
install_raft_from_backports() {
    local mirror folder options status=0
    mirror=$(debian_mirror) || return 1
    folder=$(mktemp --directory)
    chmod a+rx "$folder"
    mkdir -p "$folder/lists/partial"
    printf 'deb %s %s main\n' "$mirror" bookworm "$mirror" bookworm-backports >"$folder/sources.list"
    options=(-o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$folder/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
    as_root apt-get "${options[@]}" update -qq &&
        apt_install "${options[@]}" {libraft0,libraft-dev}/bookworm-backports || status=1
    as_root rm -rf "$folder"
    return "$status"
}

# Installs the library that replication needs, where that can be done. A build goes on without it.
# After one failure only `./dev setup` tries again.
# shellcheck disable=SC2120 # ./dev gives it one.
want_raft() {
    local tried=$root/build/raft-is-unavailable
    if ! command -v dpkg-query >/dev/null || has_raft || [[ -e $tried && ${1:-} != again ]]; then
        return 0
    fi
    if [[ $EUID -eq 0 ]] || command -v sudo >/dev/null; then
        say "Installing libraft-dev"
        as_root apt-get update -qq || true
        if is_safe_raft "$(LC_ALL=C apt-cache policy libraft-dev | sed -n 's/^ *Candidate: //p')"; then
            apt_install libraft-dev || true
        else
            install_raft_from_backports || true
        fi
    fi
    if ! has_raft; then
        say "Replication is left out: libraft-dev 0.22.1 or later cannot be installed here"
        mkdir -p "$root/build" && touch "$tried"
    fi
}

need_python_tools() {
    local wanted=$root/scripts/requirements.txt
    need_packages build
    if ! cmp --silent "$wanted" "$venv/requirements.txt"; then
        say "Installing the Python tools in build/venv"
        python3 -m venv --clear "$venv"
        "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$wanted"
        cp "$wanted" "$venv/requirements.txt"
    fi
}

need_node_tools() {
    local folder=$root/console
    if ! command -v npm >/dev/null; then
        need_packages node
    fi
    if ! cmp --silent "$folder/package-lock.json" "$folder/node_modules/installed-from"; then
        say "Installing the console's checkers in console/node_modules"
        npm --prefix "$folder" ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null
        cp "$folder/package-lock.json" "$folder/node_modules/installed-from"
    fi
}

# build PRESET [TARGET]...
build() {
    local preset=$1 targets=("${@:2}")
    local folder=$root/build/$preset
    need_packages build
    want_raft
    if [[ ! $folder/build.ninja -nt $root/CMakePresets.json ]] ||
        { grep -qs '^RAFT_ARCHIVE:.*NOTFOUND' "$folder/CMakeCache.txt" && has_raft; }; then
        cmake -S "$root" --preset "$preset" --log-level=WARNING >/dev/null
    fi
    cmake --build "$folder" --parallel "$jobs" --target "${targets[@]:-all}"
}

# build_product PRESET: builds what is installed, and no tests.
build_product() {
    build "$1" spec/all src/all
}

# stage PRESET: installs under build/, and names the two trees to whatever runs next.
stage() {
    export QUOIN_BUILD=$root/build/$1
    export QUOIN_PREFIX=$QUOIN_BUILD/prefix
    build_product "$1"
    cmake --install "$QUOIN_BUILD" --prefix "$QUOIN_PREFIX" >/dev/null
}
