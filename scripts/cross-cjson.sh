#!/bin/sh
# Usage: cross-cjson.sh TRIPLET ARCHIVE
#
# Builds a static cJSON for another processor. Debian ships only a shared one, so this takes the
# source package from the machine's own apt sources. It needs no root and changes nothing in /etc.
# CJSON_SOURCE names a folder with cJSON.c to use instead.
set -eu
triplet=$1
archive=$2
cache=${XDG_CACHE_HOME:-$HOME/.cache}/comedown/cjson
source=${CJSON_SOURCE:-$cache}

fail() {
    echo "cross-cjson: $*" >&2
    exit 2
}

# Turns each of the machine's package sources into a source of source code, in a private apt state.
fetch() {
    mkdir -p "$cache" "$work/sources" "$work/lists/partial" || return
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*; do
        if [ -r "$file" ]; then
            sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" \
                >"$work/sources/${file##*/}"
        fi
    done
    set -- -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$work/sources" \
        -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work"
    apt-get "$@" update || true # sources that have no source code do not matter
    (cd "$work" && apt-get "$@" source --download-only cjson && dpkg-source -x cjson_*.dsc tree) &&
        cp "$work/tree/cJSON.h" "$cache" && cp "$work/tree/cJSON.c" "$cache/cJSON.c.$$" &&
        mv "$cache/cJSON.c.$$" "$cache/cJSON.c"
}

command -v "$triplet-gcc" >/dev/null ||
    fail "$triplet-gcc is missing. Install it with: sudo apt-get install gcc-$triplet"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ ! -f "$source/cJSON.c" ]; then
    [ "$source" = "$cache" ] || fail "there is no cJSON.c in $source. Correct CJSON_SOURCE."
    echo "  FETCH cJSON's source, into $cache"
    fetch >"$work/log" 2>&1 || {
        cat "$work/log" >&2
        fail "cannot fetch cJSON's source. Install dpkg-dev, or set CJSON_SOURCE to a folder that holds cJSON.c."
    }
fi

echo "  CC    cJSON.c ($triplet)"
mkdir -p "$(dirname "$archive")"
"$triplet-gcc" -O2 -c -o "$work/cJSON.o" "$source/cJSON.c"
"$triplet-ar" rcs "$work/libcjson.a" "$work/cJSON.o"
mv "$work/libcjson.a" "$archive"
