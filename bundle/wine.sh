#!/bin/sh
# Works with mlpsim for Windows on Linux, under Wine. It needs an X display, which the Makefile provides.
#
#   wine.sh build           builds the bundle, and runs its self-test
#   wine.sh test [ARG]...   runs the tests
#   wine.sh run ARG...      runs a Windows program, such as Z:/w/py/python.exe
set -eu

root=$PWD/build/wine
# Later versions import Windows' own icuuc.dll, which Wine 10 lacks.
QT='PySide6-Essentials==6.8.3'
DATA=${MLPSIM_TEST_DATA:-$PWD/../shared/data}
ARCHIVE=dist/mlpsim-windows-x86_64.zip
python=$PWD/build/windows-python

set_up() {
    mkdir -p build dist # or root would make them, and the user could not write there
    # Debian 12's Wine 8 cannot start Qt, so Wine 10 comes from Debian 13.
    sh bundle/debian-root.sh create "$root" wine wine64 fonts-dejavu-core fonts-inter fonts-liberation
    [ -d "$python/licenses" ] || fetch_python
    # Wine's own C runtime lacks functions that NumPy calls, so it gets Microsoft's, as any Windows has it.
    if ! cmp -s "$python/ucrtbase.dll" "$root/w/prefix/drive_c/windows/system32/ucrtbase.dll"; then
        wine wineboot --init
        sh bundle/debian-root.sh run "$root" --mount "$python" /w/py \
            cp /w/py/ucrtbase.dll /w/prefix/drive_c/windows/system32/
    fi
}

fetch_python() {
    if ! command -v micromamba >/dev/null; then
        echo "Python for Windows is fetched with micromamba, which is missing. See https://mamba.readthedocs.io" >&2
        exit 1
    fi
    MAMBA_ROOT_PREFIX=$PWD/build/conda micromamba create --quiet --yes --prefix "$python" --platform win-64 \
        --override-channels --channel conda-forge python=3.12
    for record in "$python"/conda-meta/*.json; do
        package=$(basename "$record" .json)
        mkdir -p "$python/licenses/$package"
        find build/conda -path "*/$package/info/licenses/*" -type f -exec cp {} "$python/licenses/$package" \;
    done
}

# Installs mlpsim with the extra dependencies $1 into a folder of that name.
install_packages() {
    # Wine runs as root, and what Python has cached there would keep the user from replacing a package.
    [ "$(id -u)" = 0 ] || sudo chown -R "$(id -u):$(id -g)" "$python"
    "$UV" build --quiet --clear --out-dir build/wheel
    "$UV" pip install --quiet --python-platform windows --python-version 3.12 --constraints constraints.txt \
        --target "$python/$1" --reinstall-package mlpsim "$(echo build/wheel/*.whl)[$1]" "$QT"
}

# A crash would wait in Wine's debugger, and Python cannot write to a file that Wine inherits. So the
# debugger is turned off, and the output goes through a pipe. Wine's server would outlive the program.
wine() {
    [ -d "$DATA" ] || DATA=$python
    sh bundle/debian-root.sh run "$root" --mount "$PWD" /w/mlpsim --mount "$PWD/build" /w/mlpsim/build \
        --mount "$python" /w/py --read-only "$DATA" /w/shared/data --read-only "${unpacked:-$python}" "$place" \
        WINEPREFIX=/w/prefix WINEDEBUG=-all WINEPATH="${search_path-Z:\w\py;Z:\w\py\Library\bin}" \
        WINEDLLOVERRIDES='winedbg.exe=d;mscoree=;mshtml=;ucrtbase=n,b' PYTHONPATH="${packages:-}" \
        bash -o pipefail -c 'cd /w/mlpsim; trap "wineserver -k" EXIT; wine "$@" </dev/null 2>&1 | cat' wine "$@"
}

place="/w/Mes données d'été"
action=$1
shift
set_up
case $action in
build)
    sh bundle/missing-notices.sh
    install_packages bundle
    packages='Z:\w\py\bundle'
    wine Z:/w/py/python.exe bundle/build.py
    # The self-test runs without Python on the path, from a read-only folder with spaces and accents.
    unpacked=$(mktemp -d)
    trap 'rm -rf "$unpacked"' EXIT
    python3 -m zipfile --extract $ARCHIVE "$unpacked"
    packages='' search_path=''
    wine "Z:$place/mlpsim/mlpsim.exe" self-test
    ;;
test)
    install_packages dev
    # The window's tests look for their fonts among Windows' own.
    sh bundle/debian-root.sh run "$root" \
        sh -c 'cp /usr/share/fonts/*/dejavu/* /usr/share/fonts/*/inter/* /w/prefix/drive_c/windows/Fonts'
    packages='Z:\w\mlpsim;Z:\w\py\dev'
    wine Z:/w/py/python.exe -m pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal "$@"
    ;;
run)
    packages='Z:\w\mlpsim;Z:\w\py\dev'
    wine "$@"
    ;;
esac
