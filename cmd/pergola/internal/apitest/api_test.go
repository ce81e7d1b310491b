// Package apitest holds the program to docs/api.txt, the listing of what users may rely on.
package apitest

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/programtest"
)

var update = flag.Bool("update", false, "add what is new to the listing")

const (
	listing = programtest.Root + "/docs/api.txt"
	heading = "# What programs may rely on. A line is never removed or changed; `make api` adds new ones.\n" +
		"# Go packages are under github.com/pergola-sim/pergola. Topics and services are in services.md and the systems' pages.\n"
)

func TestNothingInTheListingHasGoneAndNothingIsMissingFromIt(t *testing.T) {
	text, err := os.ReadFile(listing)
	if err != nil {
		t.Fatal(err)
	}
	promised := slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
	present := append(commandLines(t), goLines(t)...)
	if gone := missing(promised, present); len(gone) > 0 {
		t.Fatalf("these are promised, and have gone or changed:\n%s", strings.Join(gone, "\n"))
	}
	added := missing(present, promised)
	if *update {
		if err := os.WriteFile(listing, []byte(heading+strings.Join(present, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if len(added) > 0 {
		t.Errorf("these are new; unexport them, or promise them for good with `make api`:\n%s", strings.Join(added, "\n"))
	}
}

// missing returns the lines that another list lacks.
func missing(lines, other []string) []string {
	has := map[string]bool{}
	for _, line := range other {
		has[line] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return has[line] })
}
