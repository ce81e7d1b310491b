package rigid_test

import (
	"flag"
	"log"
	"testing"

	"go.uber.org/goleak"
)

// defaultFlags hold unless the command line says otherwise.
var defaultFlags = map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"}

// TestMain also checks that Close ends all workers.
func TestMain(m *testing.M) {
	for name, value := range defaultFlags {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	goleak.VerifyTestMain(m)
}
