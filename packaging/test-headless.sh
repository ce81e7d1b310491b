#!/bin/sh
# Tries a build with no cgo as a CI job would use it: what must work, and what must say that it cannot.
#
#   test-headless.sh BINARY          installs it first, with gz, and bundles a plugin too
#   test-headless.sh EXE wine        runs it under Wine, in the prefix that WINEPREFIX names
set -eu

here=$(cd "$(dirname "$0")" && pwd)
program=$(cd "$(dirname "$1")" && pwd)/${1##*/} runner=${2:-}
# shellcheck source=packaging/expect.sh
. "$here/expect.sh"
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$scratch"' EXIT

# Go keeps its caches, though the home folder moves.
GOCACHE=$(go env GOCACHE) GOMODCACHE=$(go env GOMODCACHE) GOENV=$(go env GOENV)
export GOCACHE GOMODCACHE GOENV HOME="$scratch" PERGOLA_OFFLINE=1 GZ_IP=127.0.0.1 GZ_PARTITION="headless-$$" CC=false
cd "$scratch"

if [ -n "$runner" ]; then
	command -v "$runner" >/dev/null || { echo "Install Wine; on Debian: apt install wine wine64" >&2 && exit 1; }
	export WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe='
	library=${WINEPREFIX:?}/drive_c/windows/system32/bcryptprimitives.dll
	"$runner" wineboot >/dev/null 2>&1
	if [ ! -e "$library" ]; then
		CC='' "$here/setup.sh" windows
		x86_64-w64-mingw32-gcc -shared -o "$library" "$here/old-wine.c" -lws2_32
	fi
fi

# Runs a command. What it prints, and its status, go to $result.
try() {
	status=0
	"$@" >output 2>&1 || status=$? # Wine's own services would hold a pipe open.
	result="$(cat output)|exit $status"
}

pergola() { $runner "$program" "$@"; }

# Starts a command that serves the world shapes, and waits until it answers.
serve() {
	"$@" >server.log 2>&1 &
	server=$!
	try pergola service -s /gazebo/worlds -r --timeout 120000
	expect "$* answers" '*data: "shapes"*|exit 0'
}

await_server() {
	status=0
	wait "$server" || status=$?
	server='' result="$(cat server.log)|exit $status"
}

try pergola sim -s -r -z 1e6 --iterations 2000 --dump-poses - demo
expect "a world runs" '*"iterations": 2000,*"position"*|exit 0'

serve $runner "$program" sim -s -r --record-path log shapes
try pergola topic -e -n 1 -t /clock
expect "a topic is heard" '*sim {*|exit 0'
try pergola model --list
expect "the models are listed" '*ground_plane*|exit 0'
try pergola service -s /server_control -r 'stop: true' --timeout 60000
await_server
expect "a service stops the run" '*|exit 0'
try pergola log info log
expect "the log is whole" '*ground_plane*|exit 0'
try pergola sim -s -r --iterations 1 --playback log
expect "the log plays" '*|exit 0'

try pergola demo
expect "there is no window" '*no window*sim -s*|exit 1'
cat >camera.sdf <<-END
	<sdf version="1.11"><world name="w"><plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"/>
	<model name="m"><link name="l"><sensor name="c" type="camera"><camera/></sensor></link></model></world></sdf>
END
try pergola sim -s -r --iterations 10 camera.sdf
expect "there are no cameras" '*cameras not loaded*no render engine*|exit 0'
try pergola sim -s -r --iterations 1 --physics-engine mujoco shapes
expect "there is no MuJoCo" '*MuJoCo*cgo*'
# With no C compiler no library can be made, so a Go program is labelled as one, at the same length.
echo 'package main; func main() {}' >some.go
GOOS=windows go build -o some.exe some.go
LC_ALL=C sed '/^build.-buildmode=exe$/{s/exe/plugin/;n;s/-compiler/-compi/;}' some.exe >libsome.so
echo '<sdf version="1.11"><world name="w"><plugin filename="some" name="some"/></world></sdf>' >some.sdf
try env GZ_SIM_SYSTEM_PLUGIN_PATH=. $runner "$program" check --strict some.sdf
expect "there are no libraries" '*loads no shared libraries*plugin bundle*|exit 1'

[ -z "$runner" ] || { finish "${program##*/} under $runner" && exit; }

if [ "$(uname -s)" = Linux ]; then
	try env LC_ALL=C ldd "$program"
	expect "it needs no library" '*not a dynamic executable*'
fi

NOGUI=1 GZ=1 "$here/install.sh" install "" "$scratch/prefix" "$program" >/dev/null
program=$scratch/prefix/bin/pergola
for ruby in env $(command -v ruby); do
	for signal in INT TERM; do
		serve "$ruby" prefix/bin/gz sim -s -r shapes.sdf --dump-poses - --force-version 9
		kill -s $signal "$server"
		await_server
		expect "SIG$signal ends $ruby gz cleanly" '*"links"*|exit 0'
	done
done

pergola plugin new lifter >/dev/null
try pergola plugin build lifter
expect "a library is not built" '*cannot load shared libraries*plugin bundle*|exit 1'
pergola plugin bundle lifter -o bundled >/dev/null
try ./bundled sim -s -r -z 1e6 --iterations 5000 --dump-poses - lifter/lifter.sdf
expect "a bundled plugin lifts the puck to 1.5 m" '*"puck::*,1.[45]*|exit 0'

finish "a build with no cgo"
