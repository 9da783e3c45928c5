#!/bin/sh
# Usage: debian13.sh COMMAND...
#
# Runs a command in a copy of this checkout, inside a Debian 13 tree. The tree is made the first
# time, from the mirror that this machine's apt uses, and is kept with its packages and its build.
# $DEBIAN13 moves it. It needs root.
set -eu

tree=${DEBIAN13:-/var/cache/doubletake-debian13}
checkout=$(cd "$(dirname "$0")/.." && pwd)
copy=/src/doubletake

if [ "$(id -u)" != 0 ]; then
    exec sudo env DEBIAN13="$tree" "$0" "$@"
fi

# The tree holds one copy, so a second run waits for the first.
mkdir -p "$(dirname "$tree")"
exec 9>"$tree.lock"
flock 9

if [ ! -e "$tree/.complete" ]; then
    # shellcheck disable=SC2016 # apt expands it
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
    eval "$(apt-config shell proxy Acquire::http::Proxy)"
    # On a system that is not Debian there is no such mirror, and debootstrap uses its own default.
    http_proxy=${proxy:-${http_proxy:-}} \
        debootstrap --variant=minbase --include=make,ca-certificates trixie "$tree" ${mirror:+"$mirror"}
    touch "$tree/.complete"
fi

cp -L /etc/hosts /etc/resolv.conf "$tree/etc/"
apt-config dump Acquire::http Acquire::https Acquire::Check-Date Acquire::Check-Valid-Until \
    >"$tree/etc/apt/apt.conf.d/90outside"

# Files are compared by content, and a changed one gets the present time, so that make redoes it.
mkdir -p "$tree$copy"
rsync --recursive --links --perms --checksum --delete --exclude-from="$checkout/.gitignore" \
    "$checkout/" "$tree$copy/"

# Not chroot: the kernel refuses user namespaces there, and the sandbox needs them.
# Signals are reset because a background job ignores some, which tests send.
# shellcheck disable=SC2016 # the inner shell expands them
unshare --mount sh -euc '
    tree=$1 copy=$2
    shift 2
    mount --bind "$tree" "$tree"
    for folder in dev proc sys; do mount --rbind "/$folder" "$tree/$folder"; done
    cd "$tree"
    pivot_root . mnt
    umount --lazy /mnt
    cd "$copy"
    exec env -i --default-signal \
        HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin TERM="${TERM:-dumb}" "$@"
' sh "$tree" "$copy" "$@" 9>&-
