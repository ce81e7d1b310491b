#!/bin/sh
# Tests setup.sh on pretend machines, whose PATH holds only fakes, and install.sh in a temporary folder.
# shellcheck disable=SC2016 # One test wants a literal dollar sign.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
failures=0

fake() {
	printf '#!/bin/sh\n%s\n' "$2" >"$machine/bin/$1"
	chmod +x "$machine/bin/$1"
}

# Makes a Linux machine with only Go, a C compiler, a user id, $1, and a package manager, $2.
# Whatever that is asked to install, everything appears.
new_machine() {
	machine=$(mktemp -d "$scratch/machine.XXXXXX")
	mkdir "$machine/bin" "$machine/later" "$machine/dri"
	: >"$machine/log"
	for tool in pkg-config Xvfb xdotool; do
		fake $tool :
		mv "$machine/bin/$tool" "$machine/later"
	done
	fake go :
	fake uname 'echo Linux'
	fake id "echo $1"
	fake cc "[ -e '$machine/headers' ]"
	fake sudo "printf 'sudo ' >>'$machine/log'; \"\$@\""
	ln -s "$(command -v env)" "$(command -v cp)" "$machine/bin"
	fake "$2" "echo \"$2 \$*\" >>'$machine/log'
		cp '$machine/later/'* '$machine/bin'; : >'$machine/headers'; : >'$machine/dri/swrast_dri.so'"
}

# Runs setup.sh for a goal, $1. Its words, the commands that it ran and its status go to $result.
setup() {
	status=0
	result=$(env -i PATH="$machine/bin" LIBGL_DRIVERS_PATH="$machine/dri" "$here/setup.sh" "$1" 2>&1) || status=$?
	result="$result$(cat "$machine/log")|exit $status"
	: >"$machine/log"
}

# Checks that $result matches a pattern, $2.
expect() {
	# shellcheck disable=SC2254 # It is meant as a pattern.
	case $result in
	$2) ;;
	*)
		printf 'FAIL: %s\n  got:  %s\n  want: %s\n' "$1" "$result" "$2"
		failures=$((failures + 1))
		;;
	esac
}

new_machine 0 apt-get
setup test
expect "apt as root" "*missing: pkg-config X11-headers OpenGL-headers Mesa Xvfb xdotool*apt-get update -q
apt-get install -y *libxcursor-dev*libegl1-mesa-dev*libgl1-mesa-dri*xvfb xdotool|exit 0"
setup test
expect "nothing is missing" "|exit 0"
rm "$machine/bin/xdotool"
setup build
expect "building needs no test tools" "|exit 0"
setup test
expect "only what is missing" "*--no-install-recommends xdotool|exit 0"

new_machine 1000 dnf
setup test
expect "dnf with sudo" "*sudo dnf install -y *libXcursor-devel*xorg-x11-server-Xvfb xdotool|exit 0"

new_machine 1000 pacman
setup build
expect "pacman with sudo" "*sudo pacman -S --needed --noconfirm pkgconf *libglvnd mesa|exit 0"

new_machine 1000 brew
setup build
expect "brew without sudo" "*mesabrew install pkgconf *mesa|exit 0"

new_machine 1000 apt-get
rm "$machine/bin/sudo"
setup build
expect "no way to be root" "*no sudo*libx11-dev*|exit 1"

new_machine 0 dnf
fake dnf 'exit 1'
setup build
expect "the manager fails" "*dnf failed*libX11-devel*|exit 1"
fake dnf :
setup build
expect "the packages do not help" "*still missing: pkg-config*|exit 1"

new_machine 0 unknown
setup build
expect "an unknown manager" "*missing: pkg-config*found none of*|exit 1"
fake uname 'echo Darwin'
setup test
expect "macOS needs nothing" "|exit 0"
rm "$machine/bin/cc"
setup build
expect "no compiler" "*no C compiler*|exit 1"

fake pergola 'echo started'
stage=$scratch/stage prefix='/my 100% $tools'
"$here/install.sh" install "$stage" "$prefix" "$machine/bin/pergola" >/dev/null
result=$("$stage$prefix/bin/pergola" && cd "$stage$prefix" && find . -type f ! -path './share/pergola/src/*/*' | sort | tr '\n' ' ')
expect "installed files" "started
./bin/pergola ./share/applications/pergola.desktop */apps/pergola.png */apps/pergola.svg */src/go.mod *"
result=$(grep Exec "$stage$prefix/share/applications/pergola.desktop" | tr '\134' B)
expect "an awkward prefix is quoted" 'Exec="/my 100%% BB$tools/bin/pergola" %f'
"$here/install.sh" uninstall "$stage" "$prefix" >/dev/null
result=$(find "$stage" -type f)
expect "uninstall leaves no file" ""

[ "$failures" = 0 ] || exit 1
echo "ok  	packaging"
