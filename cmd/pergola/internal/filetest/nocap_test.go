//go:build !linux || race

package filetest

import "testing"

// underMemoryCap sets none: other systems ignore it, and the race detector multiplies memory.
func underMemoryCap(t *testing.T, body func(*testing.T)) { body(t) }
