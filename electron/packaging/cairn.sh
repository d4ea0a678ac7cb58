#!/bin/sh
# The packaged app's `cairn` command: the same bin that npm installs, on the Node inside the app.
here=$(dirname "$(readlink -f "$0")")
export ELECTRON_RUN_AS_NODE=1
# Those are meant for the user's own Node.
unset NODE_OPTIONS
if [ -e "$here/cairn-app" ]; then
  exec "$here/cairn-app" "$here/resources/app.asar/dist/bin.cjs" "$@"
fi
# On macOS this script stands in Contents/Resources.
exec "$here/../MacOS/Cairn" "$here/app.asar/dist/bin.cjs" "$@"
