// Package filetest tests all the readers together: on files as people save them, on
// their mistakes, and at the limits that docs/limits.md states.
package filetest
