#!/bin/sh
# Double-click this to install or upgrade Seamline. With arguments, it runs `seamline ARGS`.
exec sh "$(dirname "$0")/installer/with-uv.sh" "$@"
