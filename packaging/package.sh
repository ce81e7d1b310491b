#!/bin/sh
# Makes a package of programs that are already built, in the folder OUT, and prints its path.
#
#   package.sh archive OUT BINARY      a .tar.gz for Linux
#   package.sh deb OUT BINARY
#   package.sh windows OUT EXE...      a .zip
#   package.sh macos OUT BINARY        Pergola.app
#   package.sh resources OUT           the icon and version that the Windows programs are linked with
#
# NOGUI=1 says that the programs were built with that tag.
set -eu

kind=$1
source=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=packaging/common.sh
. "$source/packaging/common.sh"
mkdir -p "$2"
out=$(cd "$2" && pwd)
shift 2

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
umask 022
chmod 755 "$stage"
version=$(field Version) icon=$source/$(field Icon) name=pergola
[ "${NOGUI:-}" != 1 ] || name=pergola-nogui

stage_linux() { GZ='' "$source/packaging/install.sh" install "$@" >/dev/null; }

archive() {
	top=$name-$version-linux-$(go env GOARCH)
	stage_linux "$stage" "/$top" "$1"
	rm -rf "$stage/$top/share/applications" # The entry names the prefix, so `install` writes it.
	cp "$source/packaging/archive-install.sh" "$stage/$top/install"
	tar -C "$stage" --owner=0 --group=0 --sort=name -czf "$out/$top.tar.gz" "$top"
	echo "$out/$top.tar.gz"
}

# Prints the packages of the libraries that a program, $1, is linked with, and of those that it opens as it runs.
depends() {
	echo "Source: pergola" >"$stage/debian/control"
	linked=$(cd "$stage" && dpkg-shlibdeps -O "$1")
	linked=${linked#shlibs:Depends=}
	echo "${linked:+$linked, }libegl1, libgl1-mesa-dri, libxcursor1, libxi6, libxinerama1, libxrandr2, libxxf86vm1"
}

deb() {
	tree=$stage/debian/pergola architecture=$(dpkg --print-architecture)
	stage_linux "$tree" /usr "$1"
	cp "$source/LICENSE" "$tree/usr/share/doc/pergola/copyright"
	mkdir "$tree/DEBIAN"
	needs=$(depends "$tree/usr/bin/pergola")
	(cd "$tree" && find usr -type f -exec md5sum {} + | sort -k 2) >"$tree/DEBIAN/md5sums"
	cat >"$tree/DEBIAN/control" <<-END
		Package: pergola
		Version: $version-$(field Build)
		Architecture: $architecture
		Maintainer: ${MAINTAINER:-The $(field Name) project}
		Installed-Size: $(du -sk "$tree/usr" | cut -f 1)
		Depends: $needs
		Recommends: ca-certificates, desktop-file-utils, shared-mime-info
		Suggests: golang-go (>= 2:1.21), gcc, pkg-config, xorg-dev, libgl-dev, libegl-dev
		Section: science
		Priority: optional
		Description: $(field Comment)
		 $(field Name) is a desktop robot simulator that opens the worlds, models,
		 configuration files and topics of Gazebo Sim 9. The suggested packages are
		 for building plugins.
	END
	file=$out/pergola_$version-$(field Build)_$architecture.deb
	dpkg-deb --root-owner-group -Zgzip -z6 --build "$tree" "$file" >/dev/null
	echo "$file"
}

windows() {
	top=$name-$version-windows-amd64
	mkdir -p "$stage/$top/bin" "$stage/$top/lib/pergola"
	cp "$@" "$stage/$top/bin"
	copy_sources "$stage/$top/share/pergola/src"
	copy_manual "$stage/$top/share/doc/pergola"
	rm -f "$out/$top.zip"
	(cd "$stage" && zip -qr "$out/$top.zip" "$top")
	echo "$out/$top.zip"
}

# Prints a number, $1, as bytes: one for each of the other arguments, which say how many bits lie below it.
bytes() {
	number=$1
	shift
	for bits; do
		printf '%b' "\\0$(printf %o $((number >> bits & 255)))"
	done
}

# The icon files of both Windows and macOS can hold a PNG of 256 pixels as it is, behind a header.
windows_icon() {
	printf '\0\0\1\0\1\0\0\0\0\0\1\0\40\0'
	bytes $(($(wc -c <"$icon"))) 0 8 16 24
	bytes 22 0 8 16 24
	cat "$icon"
}

macos_icon() {
	printf icns
	bytes $(($(wc -c <"$icon") + 16)) 24 16 8 0
	printf ic08
	bytes $(($(wc -c <"$icon") + 8)) 24 16 8 0
	cat "$icon"
}

resources() {
	windows_icon >"$stage/icon.ico"
	numbers=$(echo "$version" | tr . ,),$(field Build)
	cat >"$stage/pergola.rc" <<-END
		GLFW_ICON ICON "icon.ico"
		1 VERSIONINFO FILEVERSION $numbers PRODUCTVERSION $numbers {
		  BLOCK "StringFileInfo" { BLOCK "040904B0" {
		    VALUE "ProductName", "$(field Name)"
		    VALUE "FileDescription", "$(field Name)"
		    VALUE "ProductVersion", "$version"
		  } }
		  BLOCK "VarFileInfo" { VALUE "Translation", 0x409, 1200 }
		}
	END
	(cd "$stage" && "${WINDRES:-x86_64-w64-mingw32-windres}" pergola.rc "$out/resources.o")
	echo "$out/resources.o"
}

macos() {
	contents=$stage/$(field Name).app/Contents
	mkdir -p "$contents/MacOS" "$contents/Resources"
	cp "$1" "$contents/MacOS/pergola"
	macos_icon >"$contents/Resources/icon.icns"
	copy_sources "$contents/Resources/src"
	cat >"$contents/Info.plist" <<-END
		<?xml version="1.0" encoding="UTF-8"?>
		<plist version="1.0"><dict>
		  <key>CFBundlePackageType</key><string>APPL</string>
		  <key>CFBundleName</key><string>$(field Name)</string>
		  <key>CFBundleIdentifier</key><string>$(field ID | tr _ -)</string>
		  <key>CFBundleShortVersionString</key><string>$version</string>
		  <key>CFBundleVersion</key><string>$(field Build)</string>
		  <key>CFBundleExecutable</key><string>pergola</string>
		  <key>CFBundleIconFile</key><string>icon.icns</string>
		  <key>NSHighResolutionCapable</key><true/>
		  <key>NSLocalNetworkUsageDescription</key><string>Other programs reach the simulation through its topics.</string>
		</dict></plist>
	END
	app=$out/$(field Name).app
	rm -rf "$app"
	mv "${contents%/*}" "$app"
	if command -v codesign >/dev/null; then codesign --force --sign - "$app"; fi
	echo "$app"
}

case $kind in
archive | deb | windows | resources | macos) "$kind" "$@" ;;
*)
	echo "package.sh: the kind is archive, deb, windows, resources or macos, not $kind" >&2
	exit 2
	;;
esac
