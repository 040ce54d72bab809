#!/bin/sh
# Checks that students on Windows and macOS can install without a compiler, with the pins
# (as `make run` does) and without them (as `pip install .` does).
set -eu

status=0
check() { # name, uv's platform, whether numba is expected
    for pins in "" --constraints=constraints.txt; do
        result=ok
        if packages=$("${UV:-uv}" pip compile pyproject.toml $pins --quiet --no-header --no-annotate \
            --python-platform "$2" --python-version "$python" --only-binary :all:); then
            if echo "$packages" | grep -q '^numba=='; then numba=yes; else numba=no; fi
            [ "$numba" = "$3" ] || result="FAILED (numba: $numba, expected $3)"
        else
            result=FAILED
        fi
        [ "$result" = ok ] || status=1
        echo "$1, Python $python${pins:+, pinned}: $result" \
            $(echo "$packages" | grep -E '^(numba|numpy|pyside6-essentials)==')
    done
}

# Each Python with the oldest macOS on which PySide6 supports it. uv ignores a package's upper
# limit on Python and pip does not, so confirm a new pair with `pip install --dry-run --platform`.
for pair in 3.11:12.0 3.15:14.0; do
    python=${pair%:*}
    export MACOSX_DEPLOYMENT_TARGET="${pair#*:}"
    check "Windows x64" x86_64-pc-windows-msvc yes
    check "macOS $MACOSX_DEPLOYMENT_TARGET Apple silicon" aarch64-apple-darwin yes
    check "macOS $MACOSX_DEPLOYMENT_TARGET Intel" x86_64-apple-darwin no
done
exit $status
