// Package manpage writes a manual page from the commands themselves, so that the two cannot differ.
package manpage

import (
	_ "embed" // for the closing sections
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

//go:embed closing.roff
var closing string

// Of returns the page, in roff, of a program and all its commands.
func Of(root *cobra.Command) string {
	var page strings.Builder
	fmt.Fprintf(&page, ".TH %s 1 \"\" \"Pergola %s\" \"User Commands\"\n.nh\n.ad l\n", strings.ToUpper(root.Name()), root.Version)
	fmt.Fprintf(&page, ".SH NAME\n%s \\- %s\n", root.Name(), escape(root.Short))
	fmt.Fprintf(&page, ".SH SYNOPSIS\n.B %s\n.br\n.B %s COMMAND [flags]\n.SH DESCRIPTION\n", escape(root.UseLine()), root.Name())
	describe(&page, root)
	page.WriteString(".SH COMMANDS\n")
	describeBelow(&page, root)
	return page.String() + closing
}

func describeBelow(page *strings.Builder, parent *cobra.Command) {
	for _, command := range parent.Commands() {
		if !command.IsAvailableCommand() {
			continue
		}
		fmt.Fprintf(page, ".SS %s\n", escape(command.UseLine()))
		describe(page, command)
		if command.Name() != "completion" { // Its commands are only the names of shells.
			describeBelow(page, command)
		}
	}
}

func describe(page *strings.Builder, command *cobra.Command) {
	about := command.Long
	if about == "" {
		about = command.Short + "."
	}
	fmt.Fprintln(page, strings.ReplaceAll(escape(strings.TrimSpace(about)), "\n\n", "\n.PP\n"))
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden && flag.Name != "help" {
			describeFlag(page, flag)
		}
	})
	if command.Example != "" {
		fmt.Fprintf(page, ".PP\n.nf\n%s\n.fi\n", escape(command.Example))
	}
}

func describeFlag(page *strings.Builder, flag *pflag.Flag) {
	value, usage := pflag.UnquoteUsage(flag)
	names := `\fB` + escape("--"+flag.Name) + `\fR`
	if flag.Shorthand != "" {
		names = `\fB` + escape("-"+flag.Shorthand) + `\fR, ` + names
	}
	if value != "" {
		names += ` \fI` + escape(value) + `\fR`
	}
	switch flag.DefValue {
	case "", "0", "false", "[]":
	default:
		usage += " (default " + flag.DefValue + ")"
	}
	fmt.Fprintf(page, ".TP\n%s\n%s\n", names, escape(usage))
}

// Hyphens and quotes must come out as the characters that a shell takes.
var escaper = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, `"`, `\(dq`, "~", `\(ti`, "\n.", "\n\\&.")

func escape(text string) string { return escaper.Replace("\n" + text)[1:] }
