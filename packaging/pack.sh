#!/usr/bin/env bash
# pack.sh PREFIX FOLDER: makes a tarball and a .deb in FOLDER, from the installed tree in PREFIX.
set -euo pipefail
shopt -s inherit_errexit
umask 022

if [[ $# -ne 2 || ! -x $1/bin/quoin ]]; then
    echo "usage: pack.sh PREFIX FOLDER, where PREFIX holds bin/quoin" >&2
    exit 2
fi
prefix=$(realpath -- "$1")
output=$(realpath -m -- "$2")
here=$(dirname "$(readlink -f "$0")")
source_root=$(dirname "$here")
version=$("$prefix/bin/quoin" --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
name=quoin-$version-linux-$architecture
work=$(mktemp --directory)
trap 'rm -rf "$work"' EXIT
tree=$work/$name
deb=$work/debian/quoin

# Git knows the sources from what trying an example has left beside them.
list_documents() {
    local folder folders=()
    for folder in README.md CONTRIBUTING.md SECURITY.md docs examples fixtures spec/README.md; do
        [[ ! -e $folder ]] || folders+=("$folder")
    done
    if git ls-files --error-unmatch README.md &>/dev/null; then
        comm -z -23 <(git ls-files -z -- "${folders[@]}" | sort -z) \
            <(git ls-files -z --deleted | sort -z)
    else
        find "${folders[@]}" -type f -not -path '*/__pycache__/*' -print0
    fi
}

add_documents() {
    local folder=$tree/share/doc/quoin package
    (cd "$source_root" && list_documents | xargs -0 cp --parents --target-directory="$folder")
    find "$folder" -name .gitignore -delete
    # These are compiled in, so their terms travel with the programs.
    for package in libabsl-dev libcli11-dev libexpected-dev libfmt-dev liblz4-dev libraft-dev \
        libspdlog-dev nlohmann-json3-dev zlib1g-dev; do
        if [[ -f /usr/share/doc/$package/copyright ]]; then
            install -D -m 644 "/usr/share/doc/$package/copyright" "$folder/licenses/${package%-dev}"
        fi
    done
}

make_tree() {
    cp --recursive --no-dereference "$prefix" "$tree"
    # The functions' names stay, for backtraces.
    strip --strip-debug "$tree/bin/quoin" "$tree"/lib64/*.so
    PYTHONPATH=$here python3 -B -m manual "$tree"
    add_documents
    chmod -R u+w,go-w,a+rX "$tree"
}

# Prints the packages of the libraries that are linked. Those that are loaded on first use are
# named in debian/control.in.
linked_packages() {
    touch "$work/debian/control"
    # It warns that libmqm.so has no version in its name. Programs for IBM MQ ask for just that name.
    env -C "$work" dpkg-shlibdeps --warnings=0 "$deb"/opt/quoin/{bin/quoin,lib64/*.so} 2>&1 |
        sed "/warning: .* library name 'libmqm.so'/d" >&2
    sed -n 's/^shlibs:Depends=//p' "$work/debian/substvars"
}

make_tarball() {
    {
        echo "Quoin needs these packages of Debian 12:"
        sed -n "s/^Depends: @linked@\(.*\), adduser/$linked\1/p" "$here/debian/control.in"
        printf '\nIt loads these only for the features that use them:\n'
        sed -n 's/^Recommends: //p' "$here/debian/control.in"
    } | sed 's/, /\n/g' >"$tree/share/doc/quoin/libraries.txt"
    tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner \
        --file "$output/$name.tar.gz" --directory "$work" "$name"
}

# CMake searches /opt/quoin by itself. The shell, man and pkg-config do not.
lay_out_deb() {
    local home=$deb/opt/quoin file
    mkdir -p "$deb"/{DEBIAN,etc/quoin,opt,usr/bin,usr/share/{doc/quoin,pkgconfig}}
    cp --archive "$tree" "$home"
    mv "$home"/share/{man,bash-completion,zsh} "$deb/usr/share"
    gzip -9n "$deb"/usr/share/man/man1/*
    for file in "$home"/bin/*; do
        ln -s "${file#"$deb"}" "$deb/usr/bin"
    done
    for file in "$home"/lib64/pkgconfig/*; do
        sed 's|^prefix=.*|prefix=/opt/quoin|' "$file" >"$deb/usr/share/pkgconfig/${file##*/}"
    done
    ln -s /opt/quoin/share/doc/quoin/{README.md,docs,examples} "$deb/usr/share/doc/quoin"
    install -m 644 "$here/debian/copyright" "$deb/usr/share/doc/quoin"
    install -D -m 644 -t "$deb/lib/systemd/system" "$here/debian/quoin@.service"
}

make_deb() {
    local size
    size=$(du --summarize --apparent-size --block-size=1K "$deb" | cut -f1)
    sed -e "s/@version@/$version/; s/@architecture@/$architecture/; s/@size@/$size/" \
        -e "s/@linked@/$linked/" "$here/debian/control.in" >"$deb/DEBIAN/control"
    install "$here"/debian/{postinst,prerm,postrm} "$deb/DEBIAN"
    (cd "$deb" && find lib opt usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
    dpkg-deb --root-owner-group --build "$deb" "$output/quoin_${version}_$architecture.deb" >/dev/null
}

mkdir -p "$output"
make_tree
lay_out_deb
linked=$(linked_packages)
make_deb
make_tarball
printf '%s\n' "$output/$name.tar.gz" "$output/quoin_${version}_$architecture.deb"
