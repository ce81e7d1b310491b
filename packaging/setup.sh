#!/bin/sh
# Finds out which system packages Pergola lacks, says so, and installs them.
#
#   setup.sh build    what building and running need
#   setup.sh test     that, and what the tests of the window need
#   setup.sh interop  that, and what the tests against Gazebo need
#   setup.sh windows  what the cross-build for Windows needs
#
# It looks for the files themselves, so those from any source will do.
set -eu

goal=${1:-build}
cc=${CC:-cc}

say() { echo "setup: $*" >&2; }
fail() { say "$@"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }

has_headers() {
	# shellcheck disable=SC2086 # CC and its flags may be several words.
	printf '#include <%s>\n' "$@" | $cc ${CGO_CFLAGS:-} -E -x c - >/dev/null 2>&1
}

# Mesa's software driver draws where there is no graphics card, as under Xvfb.
has_mesa() (
	IFS=:
	# shellcheck disable=SC2086 # The list is split at colons, and its patterns are expanded.
	for folder in ${LIBGL_DRIVERS_PATH:-/usr/lib/*/dri:/usr/lib64/dri:/usr/lib/dri}; do
		[ -e "$folder/swrast_dri.so" ] && return 0
	done
	return 1
)

# Prints the needs that are not met, each followed by a space.
unmet() {
	if [ "$goal" = windows ]; then
		has x86_64-w64-mingw32-gcc || printf 'MinGW '
		has zip || printf 'zip '
		return
	fi
	has pkg-config || printf 'pkg-config '
	has_headers X11/Xlib.h X11/Xcursor/Xcursor.h X11/extensions/Xrandr.h X11/extensions/Xinerama.h \
		X11/extensions/XInput2.h X11/extensions/xf86vmode.h || printf 'X11-headers '
	has_headers GL/glx.h EGL/egl.h || printf 'OpenGL-headers '
	has_mesa || printf 'Mesa '
	if [ "$goal" = test ] || [ "$goal" = interop ]; then
		has Xvfb || printf 'Xvfb '
		has xdotool || printf 'xdotool '
	fi
	if [ "$goal" = interop ]; then
		has ip || [ -x /usr/sbin/ip ] || printf 'iproute2 '
	fi
}

# Prints the packages by which a package manager, $1, meets a need, $2.
packages_for() {
	case $1:$2 in
	apt-get:pkg-config) echo pkg-config ;;
	apt-get:X11-headers) echo libx11-dev libxcursor-dev libxrandr-dev libxinerama-dev libxi-dev libxxf86vm-dev ;;
	apt-get:OpenGL-headers) echo libgl1-mesa-dev libegl1-mesa-dev ;;
	apt-get:Mesa) echo libgl1-mesa-dri libegl-mesa0 libglx-mesa0 ;;
	apt-get:Xvfb) echo xvfb ;;
	dnf:pkg-config) echo pkgconf-pkg-config ;;
	dnf:X11-headers) echo libX11-devel libXcursor-devel libXrandr-devel libXinerama-devel libXi-devel libXxf86vm-devel ;;
	dnf:OpenGL-headers) echo mesa-libGL-devel mesa-libEGL-devel ;;
	dnf:Mesa) echo mesa-dri-drivers mesa-libEGL mesa-libGL ;;
	dnf:Xvfb) echo xorg-x11-server-Xvfb ;;
	pacman:pkg-config | brew:pkg-config) echo pkgconf ;;
	pacman:X11-headers | brew:X11-headers) echo libx11 libxcursor libxrandr libxinerama libxi libxxf86vm ;;
	pacman:OpenGL-headers) echo libglvnd ;;
	pacman:Mesa | brew:Mesa | brew:OpenGL-headers) echo mesa ;;
	pacman:Xvfb) echo xorg-server-xvfb ;;
	brew:Xvfb) echo xorg-server ;;
	apt-get:MinGW) echo gcc-mingw-w64-x86-64 ;;
	dnf:MinGW) echo mingw64-gcc ;;
	pacman:MinGW) echo mingw-w64-gcc ;;
	brew:MinGW) echo mingw-w64 ;;
	*:zip) echo zip ;;
	dnf:iproute2) echo iproute ;;
	*:iproute2) echo iproute2 ;;
	*:xdotool) echo xdotool ;;
	esac
}

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif has sudo; then
		sudo "$@"
	else
		fail "installing needs root, and there is no sudo; as root, install these with $manager: $packages"
	fi
}

install_packages() {
	case $manager in
	apt-get)
		# One unreachable source fails the update, yet the others may have all that is wanted.
		as_root apt-get update -q || say "apt-get update failed; trying the lists at hand"
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends "$@"
		;;
	dnf) as_root dnf install -y "$@" ;;
	pacman) as_root pacman -S --needed --noconfirm "$@" ;;
	brew) brew install "$@" ;; # Homebrew refuses to run as root.
	esac
}

has go || fail "Go is missing; install it from https://go.dev/dl/"
has "${cc%% *}" || fail "there is no C compiler; install gcc or clang (on macOS: xcode-select --install)"

# macOS and Windows come with their windows and OpenGL.
[ "$(uname -s)" = Linux ] || exit 0

needs=$(unmet)
[ -n "$needs" ] || exit 0
say "missing: ${needs% }"

for manager in apt-get dnf pacman brew none; do
	has $manager && break
done
[ "$manager" != none ] || fail "found none of apt-get, dnf, pacman and brew; install those yourself and try again"

packages=
for need in $needs; do
	packages="${packages:+$packages }$(packages_for "$manager" "$need")"
done
say "installing with $manager: $packages"
# shellcheck disable=SC2086 # Each package is a word.
install_packages $packages || fail "$manager failed; install these yourself and try again: $packages"

needs=$(unmet)
[ -z "$needs" ] || fail "still missing: ${needs% }; if they are in an unusual place, set PATH, CPATH or LIBGL_DRIVERS_PATH"
