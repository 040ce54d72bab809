#!/bin/sh
# Makes a minimal Debian 13 in a folder, and runs commands in it. Both need root, so it calls sudo.
#
#   debian-root.sh create ROOT PACKAGE...
#   debian-root.sh run ROOT [--mount FOLDER PLACE | --read-only FOLDER PLACE]... COMMAND...
#
# A command sees the X server of this computer, the mounted folders, and no network.
set -eu

[ "$(id -u)" = 0 ] || exec sudo --preserve-env=DISPLAY,XAUTHORITY sh "$0" "$@"
action=$1
root=$2
shift 2

create() {
    [ "$(cat "$root/packages" 2>/dev/null)" != "$*" ] || return 0
    sh "$(dirname "$0")/../scripts/system-libraries.sh" debootstrap debian-archive-keyring
    # On Debian this is the mirror that apt uses. Elsewhere it is empty, and debootstrap takes its default.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
    rm -rf --one-file-system "$root"
    mkdir -p "$root"
    echo "Setting up Debian in $root" >&2
    debootstrap --variant=minbase trixie "$root" $mirror >/dev/null
    cp -RL /etc/apt/apt.conf.d "$root/etc/apt/"
    # Those settings are copied for their proxy. Their hooks call programs that the new system lacks.
    printf '#clear %s;\n' DPkg::Pre-Install-Pkgs DPkg::Pre-Invoke DPkg::Post-Invoke APT::Update \
        >"$root/etc/apt/apt.conf.d/zz-no-hooks"
    cp -L /etc/hosts /etc/resolv.conf "$root/etc/"
    chroot "$root" apt-get update -qq
    DEBIAN_FRONTEND=noninteractive chroot "$root" apt-get install -y -qq --no-install-recommends "$@" >/dev/null
    echo "$*" >"$root/packages"
}

mount_folder() {
    mkdir -p "$root$2"
    mount --bind -o "$3" "$1" "$root$2"
}

# The mounts belong to the namespace that `run` made, so they end with the command.
run_in_namespace() {
    mount -t proc proc "$root/proc"
    mount --rbind /dev "$root/dev"
    mount --rbind /sys "$root/sys"
    mount -t tmpfs tmpfs "$root/tmp"
    if [ -n "${DISPLAY:-}" ]; then
        mount_folder /tmp/.X11-unix /tmp/.X11-unix rw
        install -m 644 "$XAUTHORITY" "$root/tmp/xauthority"
    fi
    ip link set lo up # tests serve their downloads from loopback
    while true; do
        case $1 in
        --mount) mount_folder "$2" "$3" rw ;;
        --read-only) mount_folder "$2" "$3" ro ;;
        *) break ;;
        esac
        shift 3
    done
    exec chroot "$root" env -i PATH=/usr/bin:/usr/sbin LANG=C.UTF-8 HOME=/tmp \
        DISPLAY="${DISPLAY:-}" XAUTHORITY=/tmp/xauthority "$@"
}

case $action in
create) create "$@" ;;
run)
    sh "$(dirname "$0")/../scripts/system-libraries.sh" iproute2
    exec unshare --mount --net sh "$0" run-in-namespace "$root" "$@"
    ;;
run-in-namespace) run_in_namespace "$@" ;;
esac
