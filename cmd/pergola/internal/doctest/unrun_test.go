//go:build linux

package doctest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// checkUnrun checks what it can of a command without running it.
func (m *manual) checkUnrun(text string) (err error) {
	for _, words := range calls(text) {
		switch program, arguments := words[0], words[1:]; {
		case program == "pergola":
			err = errors.Join(err, m.checkFlags(arguments))
		case program == "make":
			err = errors.Join(err, m.checkMake(arguments))
		case program == "go":
			err = errors.Join(err, m.checkGo(arguments))
		case strings.HasPrefix(program, ".ci/"):
			_, missing := os.Stat(filepath.Join(m.root, program))
			err = errors.Join(err, missing)
		}
	}
	return err
}

// help finds the subcommand that some arguments begin with, and its help.
func (m *manual) help(arguments []string) (subcommand, help string) {
	m.helpsMutex.Lock()
	defer m.helpsMutex.Unlock()
	for _, word := range append(slices.Clone(arguments), "") {
		if m.helps[subcommand] == "" {
			output, _ := exec.Command(m.program, append(strings.Fields(subcommand), "--help")...).Output() // With none, no flag is found.
			m.helps[subcommand] = string(output)
		}
		help = m.helps[subcommand]
		_, listed, _ := strings.Cut(help, "Available Commands:")
		if listed, _, _ = strings.Cut(listed, "\n\n"); word == "" || !strings.Contains(listed, "\n  "+word+" ") {
			break
		}
		subcommand = strings.TrimSpace(subcommand + " " + word)
	}
	return subcommand, help
}

var flagWord = regexp.MustCompile(`^--?[a-zA-Z][\w.-]*`)

func (m *manual) checkFlags(arguments []string) error {
	subcommand, help := m.help(arguments)
	rest := arguments[len(strings.Fields(subcommand)):]
	if subcommand != "" && strings.Contains(help, "Available Commands:") && len(rest) > 0 && !flagWord.MatchString(rest[0]) {
		return fmt.Errorf("pergola %s has no command %s", subcommand, rest[0])
	}
	_, flags, _ := strings.Cut(help, "\nFlags:")
	for _, word := range rest {
		if flag := flagWord.FindString(word); flag != "" && !regexp.MustCompile(`(?m)^ +(-\w, )?`+flag+`[ ,[]`).MatchString(flags) {
			return fmt.Errorf("pergola %s has no flag %s", subcommand, flag)
		}
	}
	return nil
}

func (m *manual) checkMake(arguments []string) error {
	makefile, err := os.ReadFile(filepath.Join(m.root, "Makefile"))
	if err != nil {
		return err
	}
	for _, word := range arguments {
		if variable, _, assigned := strings.Cut(word, "="); assigned && !regexp.MustCompile(`\b`+variable+`\b`).Match(makefile) {
			return fmt.Errorf("the Makefile has no variable %s", variable)
		} else if !assigned && !strings.Contains(string(makefile), "\n"+word+":") {
			return fmt.Errorf("the Makefile has no target %s", word)
		}
	}
	return nil
}

// knownToGo are the flags of the go command and of libraries, which no file here declares.
var knownToGo = []string{"-v", "-tags", "-count", "-cpu", "-race", "-timeout", "-benchtime", "-rapid.checks", "-rapid.seed"}

// checkGo wants the packages of a go command to exist, and to hold the tests, flags and names that it asks for.
func (m *manual) checkGo(arguments []string) error {
	var source string
	for _, word := range arguments {
		if strings.HasPrefix(word, "./") {
			found := m.sourceOf(word)
			if found == "" {
				return fmt.Errorf("there is no package %s", word)
			}
			source += found
		}
	}
	for i := 1; i < len(arguments) && source != ""; i++ {
		word, before, pattern := arguments[i], arguments[i-1], ""
		switch {
		case word == "-", word == "^$", word == "-run", word == "-bench", slices.Contains(knownToGo, word):
		case before == "-run":
			pattern = `func Test\w*(` + word + `)`
		case before == "-bench":
			pattern = `func Benchmark\w*(` + word + `)`
		case flagWord.MatchString(word):
			pattern = `flag\.\w+\((&[\w.]+, )?"` + flagWord.FindString(word)[1:] + `"`
		case arguments[0] == "doc" && i == 2:
			pattern = `(type|func) ` + word + `\b`
		}
		if found, err := regexp.MatchString(pattern, source); !found {
			return cmp.Or(err, fmt.Errorf("those packages have nothing for %s", word))
		}
	}
	return nil
}
