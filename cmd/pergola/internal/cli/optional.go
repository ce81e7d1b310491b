package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// optionalValues holds flags whose value may follow them or be left out, as in "-l" and
// "-l base". pflag takes such a value for an argument, so each flag claims the next one.
type optionalValues map[int]*string

// add defines a flag. Whether it was given is told by the command's Flags().Changed.
func (claims optionalValues) add(command *cobra.Command, value *string, name, shorthand, kind, usage string) {
	flag := &optionalValue{claims: claims, command: command, value: value, kind: kind}
	command.Flags().VarPF(flag, name, shorthand, usage).NoOptDefVal = flag.bare()
}

// take is the command's check of its arguments. It hands each to the flag before it.
func (claims optionalValues) take(_ *cobra.Command, args []string) error {
	for i, arg := range args {
		if claims[i] == nil {
			return fmt.Errorf("%q belongs to no flag; put quotes around a value with spaces", arg)
		}
		*claims[i] = arg
	}
	return nil
}

type optionalValue struct {
	claims  optionalValues
	command *cobra.Command
	value   *string
	kind    string
}

// bare is what pflag passes when no "=VALUE" is attached. The help shows it as [=<KIND>].
func (v *optionalValue) bare() string { return "<" + v.kind + ">" }

func (v *optionalValue) Set(text string) error {
	if text == v.bare() {
		v.claims[v.command.Flags().NArg()] = v.value
	} else {
		*v.value = text
	}
	return nil
}

func (v *optionalValue) String() string { return *v.value }

func (v *optionalValue) Type() string { return "" }
