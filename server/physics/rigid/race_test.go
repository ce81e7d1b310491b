//go:build race

package rigid_test

// Only these tests run the engine on several goroutines. The others would take the
// race detector minutes, and give it nothing to find.
func init() { defaultFlags["test.run"] = "Workers" }
