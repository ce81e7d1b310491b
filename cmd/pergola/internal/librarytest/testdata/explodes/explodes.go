// Package explodes panics in the phase that the variable EXPLODE names.
package explodes

import (
	"os"

	"github.com/pergola-sim/pergola/server/system"
)

func init()                     { in("init") }
func Register(*system.Registry) { in("Register") }

func in(phase string) {
	if os.Getenv("EXPLODE") == phase {
		panic("oops in " + phase)
	}
}
