// Package sensortest examines what sensors have published, for tests.
package sensortest

import (
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"
)

// Last returns the last of some messages, and ends the test if there is none.
func Last[M proto.Message](t testing.TB, messages []M) M {
	t.Helper()
	if len(messages) == 0 {
		t.Fatal("nothing was published")
	}
	return messages[len(messages)-1]
}

// Same reports whether two runs gave the same messages.
func Same[M proto.Message](a, b []M) bool {
	return slices.EqualFunc(a, b, func(x, y M) bool { return proto.Equal(x, y) })
}
