#!/bin/sh
# Runs test-headless.sh on a Windows program, $1, in a Wine prefix beside it.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
: "${WINEPREFIX:=$(cd "$(dirname "$1")" && pwd)/wine}"
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe='
command -v wine >/dev/null || { echo "test-wine.sh: install Wine; on Debian: apt install wine wine64" >&2 && exit 1; }

# Wine's own services would otherwise inherit the output of the first command that is tested, and hold it open.
wineboot >/dev/null 2>&1
library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[ -e "$library" ] || x86_64-w64-mingw32-gcc -shared -o "$library" "$here/old-wine.c" -lws2_32
"$here/test-headless.sh" "$1" wine
