#!/bin/sh
# Puts Pergola in place, or takes it away. DESTDIR, a staging folder, may be empty.
#
#   install.sh install DESTDIR PREFIX BINARY
#   install.sh uninstall DESTDIR PREFIX
#
# GZ=1 adds the command gz. NOGUI=1 leaves out what only a desktop uses.
set -eu

action=$1 destdir=$2 prefix=$3
source=$(dirname "$0")/..
# shellcheck source=packaging/common.sh
. "$source/packaging/common.sh"

# shellcheck disable=SC2088 # Some shells pass PREFIX=~/x on unexpanded.
case $prefix in
/*) ;;
"~" | "~/"*) prefix=$HOME${prefix#?} ;;
*) prefix=$PWD/$prefix ;;
esac

root=$destdir$prefix
standin=libexec/pergola/gz
entry=share/applications/pergola.desktop
types=share/mime/packages/pergola.xml
bitmap=share/icons/hicolor/256x256/apps/pergola.png
drawing=share/icons/hicolor/scalable/apps/pergola.svg
page=share/man/man1/pergola.1.gz
bash=share/bash-completion/completions/pergola
fish=share/fish/vendor_completions.d/pergola.fish
zsh=share/zsh/site-functions/_pergola
# Debian's zsh looks there under /usr/local, but not under /usr.
[ "$prefix" != /usr ] || [ ! -e /etc/debian_version ] || zsh=share/zsh/vendor-completions/_pergola

# Installs what a command prints, with a mode, $1, at a path, $2. The rename lets a running program be replaced.
put() {
	mode=$1 path=$root/$2
	shift 2
	mkdir -p "${path%/*}"
	"$@" >"$path.new" || { rm "$path.new" && exit 1; }
	chmod "$mode" "$path.new"
	mv -f "$path.new" "$path"
}

# The entry names the program in full, as a desktop's PATH often lacks the user's own folder.
desktop_entry() {
	quoted=$(printf '%s' "$prefix/bin/pergola" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
	cat <<-END
		[Desktop Entry]
		Type=Application
		Name=$(field Name)
		GenericName=$(field GenericName)
		Comment=$(field Comment)
		Exec="$quoted" %f
		Icon=pergola
		Terminal=false
		StartupWMClass=$(field Name)
		Categories=$(field Categories)
		Keywords=$(field Keywords)
		MimeType=$(sed -n 's/.*<mime-type type="\(.*\)">/\1;/p' "$source/packaging/mime.xml" | tr -d '\n')
	END
}

manual_page() {
	text=$("$root/bin/pergola" manual) && printf '%s\n' "$text" | gzip -9n
}

gz_is_ours() {
	case $(readlink "$root/bin/gz") in
	*/"$standin") ;;
	*) return 1 ;;
	esac
}

refuse_to_replace_gz() {
	if { [ -e "$root/bin/gz" ] || [ -L "$root/bin/gz" ]; } && ! gz_is_ours; then
		echo "$root/bin/gz is not Pergola's, so nothing was installed. Leave out GZ=1, and where you want" >&2
		echo "Pergola's gz, put $prefix/libexec/pergola at the front of your PATH." >&2
		exit 1
	fi
}

put_gz() {
	gz_is_ours || ln -s "$prefix/$standin" "$root/bin/gz"
	echo "Installed $root/bin/gz."
	(
		IFS=:
		for folder in $PATH; do
			if [ -x "$folder/gz" ] && [ "$(readlink -f "$folder/gz")" != "$(readlink -f "$root/$standin")" ]; then
				echo "There is also $folder/gz. The one that comes first on the PATH is used."
			fi
		done
	)
}

put_files() {
	put 755 bin/pergola cat "$1"
	put 755 "$standin" cat "$source/packaging/gz"
	put 644 "$page" manual_page
	put 644 "$bash" "$root/bin/pergola" completion bash
	put 644 "$zsh" "$root/bin/pergola" completion zsh
	put 644 "$fish" "$root/bin/pergola" completion fish
	if [ "${NOGUI:-}" = 1 ]; then
		rm -f "$root/$entry" # That of an earlier installation would open nothing.
	else
		put 644 "$bitmap" cat "$source/$(field Icon)"
		put 644 "$drawing" cat "$source/assets/icon.svg"
		put 644 "$types" cat "$source/packaging/mime.xml"
		put 644 "$entry" desktop_entry
	fi
	copy_manual "$root/share/doc/pergola"
	# An unpacked archive may be installed where it lies.
	# shellcheck disable=SC3013 # Every sh has -ef.
	[ "$source" -ef "$root/share/pergola/src" ] || copy_sources "$root/share/pergola/src"
	mkdir -p "$root/lib/pergola"
}

# Desktops read caches. For staged files, the package manager renews them.
refresh_desktop() {
	[ -z "$destdir" ] || return 0
	[ ! -d "$root/share/icons/hicolor" ] || touch "$root/share/icons/hicolor"
	if [ -d "$root/share/mime/packages" ] && command -v update-mime-database >/dev/null; then
		XDG_DATA_HOME=$root/share update-mime-database "$root/share/mime"
	fi
	if [ -d "$root/share/applications" ] && command -v update-desktop-database >/dev/null; then
		update-desktop-database -q "$root/share/applications"
	fi
}

umask 022
case $action in
install)
	[ "${GZ:-}" != 1 ] || refuse_to_replace_gz
	put_files "$4"
	refresh_desktop
	echo "Installed $root/bin/pergola."
	[ "${GZ:-}" != 1 ] || put_gz
	case :$PATH: in
	*":$prefix/bin:"*) ;;
	*) echo "To start it from a terminal, add $prefix/bin to your PATH." ;;
	esac
	;;
uninstall)
	! gz_is_ours || rm "$root/bin/gz"
	for file in bin/pergola "$standin" "$entry" "$types" "$bitmap" "$drawing" "$page" "$bash" "$zsh" "$fish"; do
		rm -f "$root/$file"
	done
	rm -rf "$root/share/pergola/src" "$root/share/doc/pergola"
	# These may hold what is the user's, such as plugins or a clone.
	rmdir "$root/libexec/pergola" "$root/lib/pergola" "$root/share/pergola" 2>/dev/null || true
	refresh_desktop
	echo "Removed Pergola from $root. Your settings in ~/.gz are kept."
	;;
*)
	echo "install.sh: the action is install or uninstall, not $action" >&2
	exit 2
	;;
esac
