//go:build linux

package doctest

import (
	"strings"
	"testing"
)

// testStumblesFail shows that each kind of check can fail.
func (m *manual) testStumblesFail(t *testing.T) {
	fenced := func(language, text string) string { return "```" + language + "\n" + text + "\n```\n" }
	cases := []struct{ page, want string }{
		{fenced("", "anything"), "page.md:2: nothing checks this block"},
		{fenced("sh", "pergola --version | cat"), "does not run cat"},
		{fenced("sh", "export A=$(date)"), "does not run date"},
		{fenced("sh", "pergola check absent.sdf"), "exit status 1"},
		{fenced("sh", "pergola sim -s absent.sdf &"), "exit status 1"},
		{fenced("sh", "pergola sim -s --force-version 8 empty &"), "it reports a problem"},
		{fenced("console", "$ pergola --version\nPergola 0.0"), "but the command prints"},
		{fenced("console", "$ pergola --version\nerror: ..."), "the command succeeds"},
		{fenced("xml", "<gravty>0 0 0</gravty>"), "did you mean <gravity>"},
		{fenced("go", "server.Absent()"), "no Go file holds"},
		{"[a](absent.md)", "no such file"},
		{"[a](worlds.md#absent)", "no such heading"},
		{"`pergola sim --iteration 3`", "no flag --iteration"},
		{"`pergola log absent`", "no command absent"},
		{"`make absent`", "no target absent"},
		{"`make install ABSENT=1`", "no variable ABSENT"},
		{"`go test ./absent/...`", "no package"},
		{"`go test ./server/sdf -bench Absent`", "nothing for Absent"},
		{"`go test ./server/sdf -absent`", "nothing for -absent"},
	}
	if m.hasDisplay {
		cases = append(cases, struct{ page, want string }{fenced("xml", `<plugin filename="Teleop"><topik/></plugin>`), "<topik>"})
	}
	for _, c := range cases {
		err := m.follow(t, parsePage("docs/page.md", []byte(c.page)), []note{{start: "<plugin", host: "gui.config", needs: aWindow}})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\nwant %q, got %v", c.page, c.want, err)
		}
	}
}
