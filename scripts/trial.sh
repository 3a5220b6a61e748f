# shellcheck shell=bash
# Part of ./dev: trying the package and the README on a Debian 12 that has nothing else.
# What happens inside is in packaging/trial/steps.sh.

: "${root:?}" "${jobs:?}"
trials=$root/build/trial

trial_usage() {
    fail "usage: ./dev trial deb [FILE]
       ./dev trial clone [--fresh] [--share] [--setup-only] [-- ARGUMENT...]"
}

# Makes build/trial/minimal, which is only ever copied.
need_minimal_root() {
    local folder=$trials/minimal mirror options=(--variant=minbase)
    ! as_root test -e "$folder.done" || return 0
    as_root apt-get update -qq
    mirror=$(debian_mirror) || fail "apt knows no mirror of Debian 12"
    [[ $mirror != https:* ]] || options+=(--include=ca-certificates)
    say "Making a minimal Debian 12 in build/trial"
    mkdir -p "$root/build"
    # Others have no business with the set-user-ID programs in there.
    as_root install -d -m 700 "$trials"
    as_root rm -rf --one-file-system "$folder"
    as_root unshare --mount debootstrap "${options[@]}" bookworm "$folder" "$mirror" >/dev/null
    # shellcheck disable=SC2016 # The variables are apt's.
    apt-get indextargets --format 'deb $(REPO_URI) $(CODENAME) main' 'Origin: Debian' |
        grep -E ' bookworm(-updates|-security)? main$' | sort -u |
        as_root tee "$folder/etc/apt/sources.list" >/dev/null
    # apt has this machine's network, so the servers that it installs must not start.
    printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin "$folder/usr/sbin/policy-rc.d"
    as_root touch "$folder.done"
}

# new_root NAME
new_root() {
    as_root rm -rf --one-file-system "${trials:?}/$1" "$trials/$1.new"
    as_root cp --archive "$trials/minimal" "$trials/$1.new"
    as_root mv "$trials/$1.new" "$trials/$1"
}

# The kit appears inside as /run/trial, in memory: settings can hold passwords.
make_kit() {
    kit=$(mktemp --directory)
    trap 'rm -rf "$kit"' EXIT
    cp "$root/packaging/trial/steps.sh" "$kit"
    apt-config dump | { grep -iE '^Acquire::https?::Proxy' || true; } >"$kit/apt.conf"
    printf 'export QUOIN_JOBS=%q\n' "$jobs" >"$kit/environment"
    pass_variables '(https?|no)_proxy'
}

# pass_variables PATTERN
pass_variables() {
    local name
    for name in $(compgen -e | grep -ixE "$1"); do
        printf 'export %s=%q\n' "$name" "${!name}" >>"$kit/environment"
    done
}

# pass_setting VARIABLE FILE...: passes the first file that exists, and names it in VARIABLE.
pass_setting() {
    local file
    for file in "${@:2}"; do
        if [[ -f $file ]]; then
            cp "$file" "$kit/$1"
            echo "export $1=/run/trial/$1" >>"$kit/environment"
            return
        fi
    done
}

share_settings() {
    local config=${XDG_CONFIG_HOME:-$HOME/.config}
    pass_variables 'PIP_(EXTRA_)?INDEX_URL|PIP_TRUSTED_HOST|NPM_CONFIG_REGISTRY|GO(PROXY|SUMDB)'
    pass_setting PIP_CONFIG_FILE "${PIP_CONFIG_FILE:-}" {"$config/pip","$HOME/.pip",/etc}/pip.conf
    pass_setting NPM_CONFIG_USERCONFIG "$HOME/.npmrc"
    pass_setting GOENV "$config/go/env"
    pass_setting MAVEN_SETTINGS "$HOME/.m2/settings.xml"
    if command -v ccache >/dev/null; then
        shared_cache=$(ccache --get-config cache_dir)
        mkdir -p "$shared_cache"
    fi
}

# inside ROOT online|offline USER STEP [ARGUMENT]...
inside() {
    local namespaces=(--mount --pid --ipc --fork --kill-child)
    [[ $2 == online ]] || namespaces+=(--net)
    say "As $3, $2: ${*:4}"
    as_root unshare "${namespaces[@]}" "$root/packaging/trial/enter.sh" \
        "$trials/$1" "$kit" "${shared_cache:-}" "${@:2}" </dev/null
}

trial_deb() {
    [[ $# -le 1 ]] || trial_usage
    if [[ $# -eq 0 ]]; then
        dev_package
        set -- "$root"/build/packages/*.deb
    fi
    [[ -f $1 ]] || fail "there is no file $1"
    cp -- "$1" "$kit/quoin.deb"
    need_minimal_root
    new_root deb
    local user
    inside deb online root add_user
    inside deb online root install_package
    for user in root visitor; do
        inside deb offline "$user" use_commands
    done
    inside deb offline root fill_service
    # Only now, because a compiler brings libraries that the package might have forgotten.
    inside deb online root install_compiler
    for user in root visitor; do
        inside deb offline "$user" use_examples
    done
    inside deb online root purge_and_install_again
    inside deb offline root drain_service
}

# clone_for USER HOME: cloned from outside, so that the root has no git unless ./dev installs it.
clone_for() {
    local folder=$trials/clone$2/quoin
    git -c advice.detachedHead=false clone --quiet "file://$root" "$kit/clone"
    as_root rm -rf --one-file-system "$folder"
    as_root mv "$kit/clone" "$folder"
    inside clone offline root give_clone "$1"
}

trial_clone() {
    local fresh=false setup_only=false
    while [[ $# -gt 0 ]]; do
        case $1 in
            --fresh) fresh=true ;;
            --share) share_settings ;;
            --setup-only) setup_only=true ;;
            --) shift && break ;;
            *) trial_usage ;;
        esac
        shift
    done
    git -C "$root" diff --quiet HEAD || say "The trial leaves out what is not committed"
    need_minimal_root
    if $fresh || ! as_root test -d "$trials/clone"; then
        new_root clone
    fi
    inside clone offline root add_user
    clone_for root /root
    clone_for visitor /home/visitor
    if $setup_only; then
        inside clone online root dev setup
        inside clone online visitor dev setup
        return
    fi
    # The first run needs the mirror, and so must keep off this machine's ports 1414 and 9443.
    inside clone online root first_message --port 0 --http-port 0
    local user
    for user in root visitor; do
        inside clone offline "$user" first_message
        # The tests fetch other people's clients, and pick ports that are free.
        inside clone online "$user" dev test "$@"
    done
}

dev_trial() {
    [[ ${1:-} == deb || ${1:-} == clone ]] || trial_usage
    need_packages trial
    make_kit
    "trial_$1" "${@:2}"
    say "The trial passed"
}
