# Sourced by the other scripts, from the project's root. Needs only Python 3.11 or later.

find_python() {
    for candidate in ${PYTHON:-python3 python3.13 python3.12 python3.11 python}; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "Form Center needs Python 3.11 or later. Install it, or name it in PYTHON." >&2
    return 1
}

make_venv() {
    python=$(find_python)
    "$python" -m venv --clear --without-pip .venv
    # Debian and Ubuntu leave ensurepip out of their Python.
    .venv/bin/python -m ensurepip >/dev/null 2>&1 ||
        "$python" -m pip --python .venv/bin/python install --quiet pip 2>/dev/null || {
        echo "This Python has no pip. On Debian or Ubuntu: sudo apt install python3-venv" >&2
        return 1
    }
}

# use_venv FILE: put .venv first on the PATH, with the pinned versions of what FILE requires.
use_venv() {
    .venv/bin/python -c 'import pip' 2>/dev/null || make_venv
    wanted=$(cat requirements*.txt constraints.txt | cksum)
    if [ "$wanted" != "$(cat ".venv/$1.installed" 2>/dev/null)" ]; then
        echo "Installing $1 into .venv; this is needed only once." >&2
        .venv/bin/python -m pip install --quiet --disable-pip-version-check \
            --requirement "$1" --constraint constraints.txt
        echo "$wanted" >".venv/$1.installed"
    fi
    PATH="$PWD/.venv/bin:$PATH"
}
