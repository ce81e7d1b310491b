// Package dynamic lets a program load plugins from shared libraries. Import it for its effect:
//
//	import _ "github.com/pergola-sim/pergola/server/library/dynamic"
//
// It has none on Windows, or in a build without cgo, where Go has no such libraries.
package dynamic
