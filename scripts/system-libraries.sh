#!/bin/sh
# Usage: system-libraries.sh PACKAGE...    ("qt" stands for all that the window needs)
# Installs those that are missing on Debian or Ubuntu, and does nothing on other systems.
set -eu

# A test holds this list to the one in mlpsim/gui/app/display_check.py.
QT="fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libx11-6 libxkbcommon0
    libwayland-client0 libwayland-cursor0 libx11-xcb1 libxcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0
    libxcb-keysyms1 libxcb-randr0 libxcb-render0 libxcb-render-util0 libxcb-shape0 libxcb-shm0
    libxcb-sync1 libxcb-util1 libxcb-xfixes0 libxcb-xkb1 libxkbcommon-x11-0"

[ -f /etc/debian_version ] || exit 0
architecture=$(dpkg --print-architecture)

# Ubuntu 24.04 and Debian 13 added "t64" to some names, such as libglib2.0-0t64.
installed() {
    dpkg-query -W -f '${db:Status-Status} ${Architecture}\n' "$1" "${1}t64" 2>/dev/null |
        grep -Eqx "installed ($architecture|all)"
}

local_name() {
    if apt-cache show "${1}t64" 2>/dev/null | grep -q .; then echo "${1}t64"; else echo "$1"; fi
}

missing=
for argument; do
    [ "$argument" != qt ] || argument=$QT
    for package in $argument; do
        installed "$package" || missing="$missing $package"
    done
done
[ -n "$missing" ] || exit 0

give_up() {
    echo "Could not install them. Ask an administrator to run: apt-get install$missing" >&2
    exit 1
}

echo "Installing missing system packages:$missing" >&2
sudo=
if [ "$(id -u)" != 0 ]; then
    sudo=sudo
    sudo true || give_up
fi
# One broken third-party source fails the update, though the packages can still be had.
$sudo apt-get update -qq >&2 || true
names=$(for package in $missing; do local_name "$package"; done)
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $names >&2 || give_up
