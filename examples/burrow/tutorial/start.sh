#!/bin/sh
# Makes a new folder with burrow as the tutorial finds it: with a desync, and without the library.
set -eu
example=$(cd "$(dirname "$0")/.." && pwd)
mkdir "${1:?usage: start.sh NEW_FOLDER}"
cd "$1"
cp "$example/Makefile" "$example/burrow.c" "$example/doubletake.toml" "$example/fault.patch" .
cp "$example"/tutorial/*.patch .
patch -s -p1 < fault.patch
for step in 3-reset 2-fields 1-remote; do
    patch -s -p1 -R --no-backup-if-mismatch < $step.patch
done
