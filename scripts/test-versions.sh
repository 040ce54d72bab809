#!/bin/sh
# Usage: [VERSIONS="newest lowest"] test-versions.sh [PYTEST OPTION...]
# Runs the tests on the newest and on the lowest versions that pyproject.toml allows, without the pins.
# The first run uses the font Inter and the second DejaVu Sans, so both fonts are tested as well.
set -eu

status=0
for versions in ${VERSIONS:-newest lowest}; do
    case $versions in
        newest) resolution=highest font=Inter ;;
        lowest) resolution=lowest-direct font="DejaVu Sans" ;;
    esac
    environment=.venv-$versions
    "$UV" venv --quiet --clear --python "$PYTHON" "$environment"
    # Only the program's own dependencies are held to these versions. The test tools are the newest that fit.
    "$UV" pip compile --quiet --python "$environment" --resolution $resolution --no-header --no-annotate \
        pyproject.toml --output-file "$environment/versions.txt"
    "$UV" pip install --quiet --python "$environment" --constraints "$environment/versions.txt" -e '.[dev]'
    echo "The $versions versions:" $(cat "$environment/versions.txt")
    "$environment/bin/python" -m pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal \
        --font "$font" "$@" || status=1
done
exit $status
