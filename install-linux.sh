#!/bin/sh
# Installs or upgrades Seamline for this user. With arguments, it runs `seamline ARGS`.
exec sh "$(dirname "$0")/installer/with-uv.sh" "$@"
