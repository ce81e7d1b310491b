#!/bin/sh
# Installs the unpacked archive that this file is in, or takes an installation away.
#
#   ./install [PREFIX]             PREFIX is ~/.local, or /usr/local for root; GZ=1 adds the command gz
#   ./install --remove [PREFIX]
set -eu

here=$(cd "$(dirname "$0")" && pwd)
action=install prefix=$HOME/.local
[ "$(id -u)" != 0 ] || prefix=/usr/local
case ${1:-} in
--remove) action=uninstall && shift ;;
-*) sed -n '2,5s/^# \{0,1\}//p' "$0" >&2 && exit 2 ;;
esac
[ -e "$here/share/mime" ] || export NOGUI=1
exec "$here/share/pergola/src/packaging/install.sh" $action "" "${1:-$prefix}" "$here/bin/pergola"
