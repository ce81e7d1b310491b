//go:build linux

package doctest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// command is one line of a sh or console block, with those that continue it.
type command struct {
	line int
	text string
	// shown is the output that follows it in a console block, and compared says that it is in one.
	shown    string
	compared bool
}

func (b block) commands() (commands []command, err error) {
	continued := false
	for i, line := range slices.Collect(strings.Lines(b.text)) {
		typed, prompted := strings.CutPrefix(line, "$ ")
		switch {
		case continued:
			commands[len(commands)-1].text += line
		case b.language == "sh" && strings.TrimSpace(line) == "":
		case b.language == "sh" || prompted:
			commands = append(commands, command{line: b.line + i, text: typed, compared: b.language == "console"})
		case len(commands) == 0:
			return nil, errors.New("a console block must start with `$ `")
		default:
			commands[len(commands)-1].shown += line
		}
		continued = strings.HasSuffix(line, "\\\n")
	}
	return commands, nil
}

var (
	shellToken = regexp.MustCompile(`#.*|\\\n|\$\(|[|&;()<>` + "`" + `]|(?:'[^']*'|\$\w+|[^\s|&;()<>$'` + "`" + `])+`)
	assignment = regexp.MustCompile(`^\w+=`)
	background = regexp.MustCompile(`\s&(\s+#.*)?\s*$`)
)

// calls gives the words of each program that a command starts, less variables and redirections.
func calls(text string) (all [][]string) {
	var words []string
	redirected := false
	for _, token := range append(shellToken.FindAllString(text, -1), ";") {
		switch {
		case slices.Contains([]string{"$(", "|", "&", ";", "(", ")", "`"}, token):
			if len(words) > 0 {
				all = append(all, words)
			}
			words = nil
		case token[0] == '#', token == "\\\n", token == "<", token == ">", redirected:
		case len(words) > 0 || !assignment.MatchString(token):
			words = append(words, strings.ReplaceAll(token, "'", ""))
		}
		redirected = token == "<" || token == ">"
	}
	return all
}

// matchShown compares a command's output with the page's.
func matchShown(shown, output, home string) error {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), regexp.QuoteMeta("..."), ".*")
	if output = strings.ReplaceAll(output, home, "/home/me"); !regexp.MustCompile("^" + pattern + "$").MatchString(strings.TrimSpace(output)) {
		return fmt.Errorf("the page shows\n%sbut the command prints\n%s", shown, output)
	}
	return nil
}

var complaint = regexp.MustCompile(`(?m)(^|: )(warning|error): `)

func wantQuiet(output string, err error) error {
	if err == nil && complaint.MatchString(output) {
		err = errors.New("it reports a problem")
	}
	if err != nil {
		return fmt.Errorf("%w\n%.4000s", err, output)
	}
	return nil
}
