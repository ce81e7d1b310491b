# shellcheck shell=sh
# What install.sh and package.sh share. They set $source to the top of the checkout.

# Prints a value of FyneApp.toml. A list comes out as a desktop entry has it, with a semicolon after each item.
# shellcheck disable=SC2154
field() {
	sed -n "s/^$1 *= *//p" "$source/FyneApp.toml" | sed -e 's/", *"/;/g' -e 's/"]$/;/' -e 's/^\[//' -e 's/"//g'
}

# Copies the files that standard input lists, from the checkout into a new folder, $1.
copy_listed() {
	rm -rf "$1"
	mkdir -p "$1"
	(cd "$source" && tar -cf - -T -) | (cd "$1" && tar -xof -)
	chmod -R u=rwX,go=rX "$1"
}

# `pergola plugin build` compiles against this copy. `plugin new` starts from the examples, tests and all.
# With the scripts and the manual in it, it can be installed from in turn.
copy_sources() {
	(cd "$source" && find go.mod go.sum LICENSE README.md FyneApp.toml app assets cmd docs guiconfig packaging render server widgets \
		-name testdata -prune -o -type f ! -name '*.so' \( ! -name '*_test.go' -o -path '*/examples/*' \) -print) | copy_listed "$1"
}

copy_manual() {
	(cd "$source" && find LICENSE README.md docs -type f) | copy_listed "$1"
}
