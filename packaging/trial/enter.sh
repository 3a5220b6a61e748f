#!/usr/bin/env bash
# enter.sh ROOT KIT CCACHE online|offline USER STEP [ARGUMENT]...
# Runs a step of steps.sh inside ROOT. It is the first process of new namespaces, which take its
# mounts and its children with them when it ends. CCACHE is a folder to share, or is empty.
set -euo pipefail
new=$1 kit=$2 cache=$3 network=$4 user=$5
export PATH=/usr/sbin:/usr/bin:/sbin:/bin
if [[ $$ -ne 1 ]]; then
    echo "enter.sh is for ./dev trial, which gives it namespaces of its own" >&2
    exit 2
fi

mount --bind "$new" "$new"
cd "$new"
mount -t proc proc proc
mount -t sysfs -o ro sysfs sys
mount -t tmpfs -o mode=755 tmpfs run
mount -t tmpfs tmpfs dev/shm
mount -t devpts -o newinstance,ptmxmode=666,gid=5 devpts dev/pts
mkdir -p run/lock var/cache/ccache usr/local/share/ca-certificates
cp --recursive "$kit" run/trial
chmod -R a+rX run/trial
[[ -z $cache ]] || mount --bind "$cache" var/cache/ccache

if [[ $network == online ]]; then
    # What it takes to reach the mirror from here.
    cp --dereference --remove-destination /etc/{hosts,resolv.conf} etc
    if [[ -d /usr/local/share/ca-certificates ]]; then
        cp --recursive --dereference /usr/local/share/ca-certificates usr/local/share
    fi
else
    ip link set lo up
fi

# Not chroot, under which the kernel refuses the user namespaces that some tests make.
pivot_root . mnt
hash -r
umount --lazy /mnt

home=$(getent passwd "$user" | cut -d: -f6)
path=/usr/local/bin:/usr/bin:/bin
[[ $user != root ]] || path=$PATH
cd "$home"
# No exec: a first process has to reap orphans, as this shell does.
setpriv --reuid="$user" --regid="$user" --init-groups \
    env -i HOME="$home" USER="$user" LOGNAME="$user" PATH="$path" LANG=C.UTF-8 \
    bash /run/trial/steps.sh "${@:6}"
exit
