#!/bin/sh
# Runs the Linux bundle's self-test as a student on another computer would: in a clean Debian that has no
# Python and no network, as an ordinary user, from a read-only folder whose path has spaces and accents.
set -eu

root=$PWD/build/desktop
place="/opt/Mes données d'été"
unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT
chmod 755 "$unpacked"
tar -x --touch -f dist/mlpsim-linux-*.tar.xz -C "$unpacked"

# Every Linux desktop has these.
sh bundle/debian-root.sh create "$root" fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0t64
xvfb-run -a -s '-screen 0 1920x1080x24' sh bundle/debian-root.sh run "$root" --read-only "$unpacked" "$place" \
    setpriv --reuid=nobody --regid=nogroup --clear-groups "$place/mlpsim/mlpsim" self-test
