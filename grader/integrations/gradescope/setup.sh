#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
umask 022  # students' code must be able to read Python's libraries

source="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"
[ -f "$source/assignment.toml" ] || source=/autograder/source
root="$(dirname "$source")"
home="$root/python"
python="$home/venv/bin/python"
chmod 700 "$source"
cd "$source"

with_a_python_that_is_here() {
    for candidate in python3 python3.14 python3.13 python3.12 python3.11; do
        "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11, 1))' 2> /dev/null &&
            "$candidate" -m venv --clear "$home/venv" && return
    done
    return 1
}

with_a_python_from_uv() {
    if ! python3 -m pip --version > /dev/null 2>&1; then
        apt-get update
        DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip ca-certificates
    fi
    python3 -m pip install --no-cache-dir --only-binary :all: --upgrade --target "$home/uv" uv
    rm -rf "$home/venv"
    UV_PYTHON_INSTALL_DIR="$home/interpreters" "$home/uv/bin/uv" venv --no-cache --seed \
        --python '>=3.11.1,<3.14' "$home/venv"
}

with_a_python_that_is_here || with_a_python_from_uv
"$python" -m pip install --no-cache-dir --disable-pip-version-check ./*.whl -r requirements.txt

# Tries the instructor's tests, derives the answer key, and locks both away.
XDG_CACHE_HOME="$root/cache" "$python" -P -m grader.integrations.gradescope prepare "$root"
