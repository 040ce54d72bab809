#!/bin/sh
# Gathers the notices for the code of others that Qt contains into build/qt-notices, where notices.py finds them.
# Qt's wheels lack them, so they are taken from Debian's packages of Qt's documentation.
set -eu

notices=build/qt-notices
root=$PWD/build/qt-documentation
[ ! -d $notices ] || exit 0

mkdir -p build # or root would make it, and the user could not write there
sh bundle/debian-root.sh create "$root" icu-doc qt6-base-doc-html qt6-svg-doc-html qt6-wayland-doc-html
mkdir $notices
for module in core dbus gui svg waylandcompositor; do
    cp "$root/usr/share/qt6/doc/qt$module/"*-attribution-*.html $notices
done
cp "$root/usr/share/doc/icu-doc/copyright" $notices/ICU.txt
