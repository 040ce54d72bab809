#!/bin/sh
# Gathers the license notices that some wheels lack into build/missing-notices, where notices.py finds them.
# They are for the code of others in Qt, and for the threads library that pi-heif brings on Windows.
set -eu

notices=build/missing-notices
root=$PWD/build/documentation
[ ! -d $notices ] || exit 0

mkdir -p build # or root would make it, and the user could not write there
sh bundle/debian-root.sh create "$root" icu-doc mingw-w64-common qt6-base-doc-html qt6-svg-doc-html qt6-wayland-doc-html
mkdir $notices
for module in core dbus gui svg waylandcompositor; do
    cp "$root/usr/share/qt6/doc/qt$module/"*-attribution-*.html $notices
done
cp "$root/usr/share/doc/icu-doc/copyright" "$notices/ICU, with Qt on Linux.txt"
cp "$root/usr/share/doc/mingw-w64-common/copyright" "$notices/MinGW-w64 and its winpthreads, with pi-heif on Windows.txt"
