# shellcheck shell=sh
# What the tests of the scripts share: a temporary folder, and a check.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
failures=0 result=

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

finish() {
	[ "$failures" = 0 ] || exit 1
	echo "ok  	$1"
}
