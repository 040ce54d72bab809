#!/bin/sh
# Builds the bundle for this system, and runs its self-test. `make app` calls it.
set -eu

# A separate environment keeps the tests' libraries out of the bundle.
environment=build/app-python
"$UV" venv --quiet --allow-existing --python "$PYTHON" $environment
"$UV" build --quiet --clear --python "$PYTHON" --out-dir build/wheel
"$UV" pip install --quiet --python $environment --constraints constraints.txt --reinstall-package mlpsim \
    "$(echo build/wheel/*.whl)[bundle]"

case $(uname) in
Linux)
    sh bundle/missing-notices.sh
    $environment/bin/python bundle/build.py
    sh bundle/test-linux.sh
    ;;
Darwin)
    $environment/bin/python bundle/build.py
    build/app-macos/mlpsim/mlpsim.app/Contents/MacOS/mlpsim self-test
    ;;
*)
    $environment/Scripts/python bundle/build.py
    build/app-windows/mlpsim/mlpsim self-test
    ;;
esac
