#!/bin/sh
# Tests setup.sh on pretend machines, whose PATH holds only fakes, and the other scripts on a fake program.
# shellcheck disable=SC2016 # One test wants a literal dollar sign.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=packaging/expect.sh
. "$here/expect.sh"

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

new_machine 0 apt-get
setup windows
expect "the cross-build needs only its own tools" "*missing: MinGW zip*--no-install-recommends gcc-mingw-w64-x86-64 zip|*"

new_machine 0 unknown
setup build
expect "an unknown manager" "*missing: pkg-config*found none of*|exit 1"
fake uname 'echo Darwin'
setup test
expect "macOS needs nothing" "|exit 0"
rm "$machine/bin/cc"
setup build
expect "no compiler" "*no C compiler*|exit 1"

fake pergola 'printf "<%s>" "$@"'
program=$machine/bin/pergola stage=$scratch/stage prefix='/my 100% $tools'
files() { (cd "$1" && find . ! -type d ! -path '*/pergola/src/*/*' ! -path '*/docs/*' | LC_ALL=C sort | tr '\n' ' '); }

"$here/install.sh" install "$stage" "$prefix" "$program" >/dev/null
result=$(files "$stage$prefix")
expect "installed files" "./bin/pergola ./libexec/pergola/gz ./share/applications/pergola.desktop */completions/pergola \
*/pergola.fish */apps/pergola.png */apps/pergola.svg */man1/pergola.1.gz */packages/pergola.xml */src/go.mod */_pergola "
result=$(tr '\134' B <"$stage$prefix/share/applications/pergola.desktop")
expect "the entry, with an awkward prefix quoted" '*Name=Pergola*Exec="/my 100%% BB$tools/bin/pergola" %f
*Categories=Science;Robotics;
*MimeType=application/x-sdformat+xml;application/x-urdf+xml;'
"$here/install.sh" uninstall "$stage" "$prefix" >/dev/null
result=$(files "$stage")$(find "$stage" -name pergola)
expect "uninstall leaves no file" ""
mkdir "$stage$prefix/share/pergola"
: >"$stage$prefix/share/pergola/mine"
"$here/install.sh" uninstall "$stage" "$prefix" >/dev/null
result=$(files "$stage$prefix")
expect "uninstall keeps what it did not install, such as a clone" "./share/pergola/mine "

prefix="$scratch/a prefix"
mkdir -p "$prefix/bin"
echo real >"$prefix/bin/gz"
result=$(GZ=1 "$here/install.sh" install "" "$prefix" "$program" 2>&1 || echo "|$?|$(files "$prefix")")
expect "another gz stops the installation" "*is not Pergola's*|1|./bin/gz "
"$here/install.sh" uninstall "" "$prefix" >/dev/null
result=$(cat "$prefix/bin/gz")
expect "another gz is kept" real
rm "$prefix/bin/gz"

tar -C "$scratch" -xzf "$("$here/package.sh" archive "$scratch/out" "$program")"
GZ=1 "$scratch"/pergola-*-linux-*/install "$prefix" >/dev/null
GZ=1 "$prefix/share/pergola/src/packaging/install.sh" install "" "$prefix" "$prefix/bin/pergola" >/dev/null
result=$(files "$prefix")
expect "the archive installs, and again over itself" "./bin/gz ./bin/pergola */pergola.desktop */src/go.mod *"
result=$(cd / && "$prefix/bin/gz" topic -p 'data: "a  b"' '')
expect "gz passes its arguments on" '<gz><topic><-p><data: "a  b"><>'
if command -v ruby >/dev/null; then
	result=$(cd "$prefix/bin" && ruby gz sim '$a b' -v)
	expect "Ruby runs gz" '<gz><sim><$a b><-v>'
fi
"$scratch"/pergola-*-linux-*/install --remove "$prefix" >/dev/null
result=$(files "$prefix/bin")
expect "our gz is removed" ""

if command -v dpkg-shlibdeps >/dev/null; then
	# The shell stands in for a linked program. It has no commands, so Pergola's are scripts in the working folder.
	(cd "$scratch" && : >manual && : >completion)
	deb=$(cd "$scratch" && "$here/package.sh" deb out /bin/sh 2>/dev/null)
	result=$(dpkg-deb --field "$deb" Depends && dpkg-deb --contents "$deb" | grep -E 'usr/bin/.|_pergola')
	expect "the Debian package" "libc6 (>= *), libegl1, *
-rwxr-xr-x root/root * ./usr/bin/pergola
-rw-r--r-- root/root * ./usr/share/zsh/*/_pergola"
fi

result=$(files "$("$here/package.sh" macos "$scratch/out" "$program")")
expect "the macOS bundle" "./Contents/Info.plist ./Contents/MacOS/pergola ./Contents/Resources/icon.icns *./Contents/Resources/src/go.mod *"

finish packaging
