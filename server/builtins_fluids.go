package server

import "github.com/pergola-sim/pergola/server/system"

// registerFluids offers the systems of air and water, and those of mechanisms and tasks.
func registerFluids(*system.Registry) {}
