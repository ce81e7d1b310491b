package apitest

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/cli"
)

var (
	flagLine    = regexp.MustCompile(`(?m)^ {2,6}(?:(-\w), )?(--[\w-]+)`)
	commandList = regexp.MustCompile(`(?s)Available Commands:\n(.*?)\n\n`)
)

// commandLines lists a command, its flags and its subcommands, as its help shows them.
func commandLines(t *testing.T, words ...string) []string {
	var help strings.Builder
	if status := cli.Main(t.Context(), append(slices.Clone(words), "--help"), &help, &help, cli.Graphics{}); status != 0 {
		t.Fatalf("%q has no help: %s", words, &help)
	}
	command := strings.Join(append([]string{"$ pergola"}, words...), " ")
	lines := []string{command}
	_, flags, _ := strings.Cut(help.String(), "\nFlags:")
	for _, found := range flagLine.FindAllStringSubmatch(flags, -1) {
		for _, name := range found[1:] {
			if name != "" && found[2] != "--help" {
				lines = append(lines, command+" "+name)
			}
		}
	}
	if list := commandList.FindStringSubmatch(help.String()); list != nil {
		for line := range strings.Lines(list[1]) {
			lines = append(lines, commandLines(t, append(slices.Clone(words), strings.Fields(line)[0])...)...)
		}
	}
	slices.Sort(lines)
	return lines
}
