#!/bin/sh
# Puts Pergola in place, or takes it away. DESTDIR, a staging folder, may be empty.
#
#   install.sh install DESTDIR PREFIX BINARY
#   install.sh uninstall DESTDIR PREFIX
set -eu

action=$1 destdir=$2 prefix=$3
source=$(dirname "$0")/..

# shellcheck disable=SC2088 # Some shells pass PREFIX=~/x on unexpanded.
case $prefix in
/*) ;;
"~" | "~/"*) prefix=$HOME${prefix#?} ;;
*) prefix=$PWD/$prefix ;;
esac

program=$prefix/bin/pergola
entry=$prefix/share/applications/pergola.desktop
bitmap=$prefix/share/icons/hicolor/256x256/apps/pergola.png
drawing=$prefix/share/icons/hicolor/scalable/apps/pergola.svg
sources=$prefix/share/pergola/src

# Installs standard input with a mode, $1, at a path, $2. The rename lets a running program be replaced.
put() {
	mkdir -p "$(dirname "$destdir$2")"
	cat >"$destdir$2.new"
	chmod "$1" "$destdir$2.new"
	mv -f "$destdir$2.new" "$destdir$2"
}

# The entry names the program in full, as a desktop's PATH often lacks the user's own folder.
desktop_entry() {
	quoted=$(printf '%s' "$program" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
	while IFS= read -r line; do
		case $line in
		Exec=*) printf 'Exec="%s" %%f\n' "$quoted" ;;
		*) printf '%s\n' "$line" ;;
		esac
	done <"$source/packaging/pergola.desktop"
}

# `pergola plugin build` compiles against this copy. `plugin new` starts from the examples, tests and all.
put_sources() {
	rm -rf "$destdir$sources"
	mkdir -p "$destdir$sources"
	(cd "$source" && find go.mod go.sum LICENSE app assets cmd guiconfig render server widgets \
		-name testdata -prune -o -type f ! -name '*.so' \( ! -name '*_test.go' -o -path '*/examples/*' \) -print |
		tar -cf - -T -) | (cd "$destdir$sources" && tar -xof -)
	chmod -R u=rwX,go=rX "$destdir$sources"
}

case $action in
install)
	umask 022
	put 755 "$program" <"$4"
	put 644 "$bitmap" <"$source/assets/icon.png"
	put 644 "$drawing" <"$source/assets/icon.svg"
	desktop_entry | put 644 "$entry"
	put_sources
	mkdir -p "$destdir$prefix/lib/pergola"
	echo "Installed $destdir$program and its desktop entry."
	case :$PATH: in
	*":$prefix/bin:"*) ;;
	*) echo "To start it from a terminal, add $prefix/bin to your PATH." ;;
	esac
	;;
uninstall)
	rm -f "$destdir$program" "$destdir$entry" "$destdir$bitmap" "$destdir$drawing"
	rm -rf "$destdir$prefix/share/pergola"
	rmdir "$destdir$prefix/lib/pergola" 2>/dev/null || true # It may hold the user's plugins.
	echo "Removed Pergola from $destdir$prefix. Your settings in ~/.gz are kept."
	;;
*)
	echo "install.sh: the action is install or uninstall, not $action" >&2
	exit 2
	;;
esac

# A theme folder that is newer than its cache makes desktops look at the icons again.
[ ! -d "$destdir$prefix/share/icons/hicolor" ] || touch "$destdir$prefix/share/icons/hicolor"
