// Package librarytest builds plugins with an installed Pergola, and loads them as real shared libraries.
package librarytest
