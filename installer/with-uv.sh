#!/bin/sh
# Fetches the pinned uv, and has it run run.py in a Python that serves, downloading one if need be.
set -eu
here=$(dirname "$0")

fail() {
    echo "seamline: $1" >&2
    exit 1
}

system="$(uname -s)-$(uname -m)"
case $system in
Darwin-*)
    data="$HOME/Library/Application Support"
    # Merely asking the system's python3 for its version offers to install Xcode's tools.
    pythons=only-managed newest=3.13 sha256="shasum -a 256"
    ;;
*)
    data="${XDG_DATA_HOME:-$HOME/.local/share}"
    # The tray borrows the system's PyGObject, which only the system's Python can load.
    pythons=system newest=3.14 sha256=sha256sum
    ;;
esac
program="${SEAMLINE_HOME:-$data/seamline}/program"

pin=$(grep "^$system " "$here/uv.txt") || fail "Seamline does not run on $system."
hash=$(echo "$pin" | cut -d " " -f 2)
uv="$program/uv-$(echo "$hash" | cut -c 1-8)/uv"

if [ ! -x "$uv" ]; then
    address="${SEAMLINE_UV_MIRROR:-https://files.pythonhosted.org}/${pin##* }"
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    echo "Downloading uv..." >&2
    if command -v curl >/dev/null; then
        curl --fail --silent --show-error --location --speed-time 60 --connect-timeout 60 \
            --output "$work/uv.zip" "$address"
    else
        wget --no-verbose --timeout 60 --tries 1 --output-document "$work/uv.zip" "$address"
    fi || fail "uv could not be downloaded from $address. Check the network, and try again."
    [ "$($sha256 <"$work/uv.zip" | cut -d " " -f 1)" = "$hash" ] ||
        fail "The download of uv does not have the expected hash, so it was not run."
    mkdir -p "$(dirname "$uv")"
    unzip -p "$work/uv.zip" "*/scripts/uv" >"$uv.part" || fail "uv could not be unpacked with unzip."
    chmod +x "$uv.part"
    mv "$uv.part" "$uv"
    rm -rf "$work"
fi

export UV_PYTHON_INSTALL_DIR="$program/python" UV_SYSTEM_CERTS="${UV_SYSTEM_CERTS:-1}"
exec "$uv" run --no-project --isolated --no-cache --python-preference "$pythons" \
    --python "cpython>=3.11,<=$newest.99" "$here/run.py" "$@"
