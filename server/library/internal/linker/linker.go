// Package linker joins the library package to Go's plugin package without an
// import, as that import makes any program larger and slower to link.
package linker

// Open loads a shared library, runs its init functions, and returns its symbol
// Register. It is nil in a program that cannot.
var Open func(path string) (register any, err error)
