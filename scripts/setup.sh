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

# need_packages JOB...: installs what packages.txt lists for these jobs, where it is missing.
need_packages() {
    local package job installed missing=() elevate=()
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

    if [[ $EUID -ne 0 ]]; then
        command -v sudo >/dev/null || fail "as root, run: apt-get install ${missing[*]}"
        elevate=(sudo)
    fi
    say "Installing ${missing[*]}"
    "${elevate[@]}" apt-get update -qq
    "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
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

# build PRESET [TARGET]...
build() {
    local preset=$1 targets=("${@:2}")
    local folder=$root/build/$preset
    need_packages build
    if [[ ! $folder/build.ninja -nt $root/CMakePresets.json ]]; then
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
