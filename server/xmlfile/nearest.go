package xmlfile

import (
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
)

// Unknown returns the warning for an element that is ignored because its name is
// not among the known ones. It suggests the nearest of them.
func Unknown(element *Element, known []string) problem.Problem {
	warning := element.Place().Warningf("<%s> is not known in <%s> and is ignored", element.Name(), element.Parent().Name())
	if nearest, ok := Nearest(element.Name(), known); ok {
		return warning.Advise("did you mean <%s>?", nearest)
	}
	return warning
}

// Nearest returns the known name of which name is most likely a misspelling, if
// any is close enough.
func Nearest(name string, known []string) (string, bool) {
	const longest = 100 // comparing takes quadratic time
	if len(name) > longest {
		return "", false
	}
	best, bestDistance := "", len(name)/3+1
	for _, candidate := range known {
		if candidate == "" || max(len(name)-len(candidate), len(candidate)-len(name)) >= bestDistance {
			continue
		}
		if d := editDistance(strings.ToLower(name), strings.ToLower(candidate)); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best, best != ""
}

// editDistance counts the insertions, deletions, changes and swaps from a to b.
func editDistance(a, b string) int {
	twoBack, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		twoBack, previous, row = previous, row, twoBack
		row[0] = i
		for j := 1; j <= len(b); j++ {
			change := previous[j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			row[j] = min(change, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], twoBack[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
