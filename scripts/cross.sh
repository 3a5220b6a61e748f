# shellcheck shell=bash
# Part of ./dev: building for arm64, and testing that under emulation.

: "${root:?}" "${jobs:?}"
sysroot=$root/build/arm64-sysroot

arm64_libraries() {
    echo libstdc++-12-dev
    awk '$1 ~ /-dev$/ && $2 == "build" { print $1 }' "$root/scripts/packages.txt"
}

# download_for_arm64 FOLDER: fills FOLDER/archives. This apt has a state of its own, in which nothing
# is installed, so the machine's architectures and sources stay as they are.
download_for_arm64() {
    local folder=$1 mirror libraries
    mirror=$(debian_mirror) || fail "apt knows no mirror of Debian 12: run apt-get update"
    mapfile -t libraries < <(arm64_libraries)
    mkdir -p "$folder"/{lists,archives}/partial
    touch "$folder/status"
    printf 'deb %s %s main\n' "$mirror" bookworm "$mirror" bookworm-backports >"$folder/sources.list"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State=$folder" -o "Dir::State::status=$folder/status" -o "Dir::Cache=$folder")
    local download=("${apt[@]}" install --download-only --yes --no-install-recommends)
    "${apt[@]}" update
    "${download[@]}" "${libraries[@]}"
    "${download[@]}" {libraft0,libraft-dev}/bookworm-backports ||
        say "Replication is left out: the backports have no libraft-dev for arm64"
}

need_sysroot() {
    ! cmp --silent <(arm64_libraries) "$sysroot/libraries.txt" || return 0
    say "Unpacking Debian's arm64 libraries in build/arm64-sysroot"
    local folder file
    folder=$(mktemp --directory)
    chmod a+rx "$folder"
    download_for_arm64 "$folder"
    rm -rf "$sysroot"
    mkdir -p "$sysroot"
    for file in "$folder"/archives/*.deb; do
        dpkg-deb --extract "$file" "$sysroot"
    done
    rm -rf "$folder"
    # An absolute link would lead out to this machine's own files.
    find "$sysroot" -type l -lname '/*' -print0 | while IFS= read -rd '' file; do
        ln --symbolic --relative --force --no-dereference "$sysroot$(readlink "$file")" "$file"
    done
    arm64_libraries >"$sysroot/libraries.txt"
}

# With no arguments, builds the product too, and tests the store and the protocol.
dev_cross() {
    local names=("${@%_tests}")
    [[ " $*" != *" -"* ]] || fail "usage: ./dev cross [TESTS]..., such as store_tests"
    need_packages build cross
    need_sysroot
    if [[ $# -eq 0 ]]; then
        names=(store wire channel)
        build_product arm64
        qemu-aarch64 -L "$sysroot" "$root/build/arm64/bin/quoin" --version
    fi
    build arm64 "${names[@]/%/_tests}"
    run_ctest arm64 --tests-regex "^($(IFS='|' && echo "${names[*]}"))\$"
}
