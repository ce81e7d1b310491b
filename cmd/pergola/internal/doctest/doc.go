// Package doctest follows README.md and docs/*.md word for word, each page as a reader with a new home folder.
//
//   - A sh block is run. So is a console block, whose output must be as shown; there, "..." stands for any text
//     and /home/me for the home folder. No command may fail or warn, unless the page shows that.
//   - A simulator runs on, as if in another terminal, until the next one starts. It is given -s, to save time,
//     except in getting-started.md and where a note needs the window. -all-windows opens every one, if Xvfb is installed.
//   - A block after the words "Save this as `FILE`:" is written to that file.
//   - An xml block must pass `pergola check --strict`, inside a world unless a note names another host.
//   - A go block must stand in a compiled file. Package snippets holds those that stand nowhere else.
//   - Links, anchors, and the flags, make targets and Go packages that the prose names must exist.
//
// Any other block or command fails the test, until notes_test.go says how to check it or why that cannot be done.
// The files that the pages suppose a reader to have are in testdata/home.txtar.
//
// To try another copy of the pages or an installed program, which is then not built:
//
//	go test ./cmd/pergola/internal/doctest -all-windows -pages CHECKOUT -program ~/.local/bin/pergola
package doctest
