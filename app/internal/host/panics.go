package host

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

// catch returns the value and stack of work's panic, or "" if there is none.
func catch(work func()) (cause string) {
	defer func() {
		if value := recover(); value != nil {
			cause = fmt.Sprintf("%v\n%s", value, debug.Stack())
		}
	}()
	work()
	return ""
}

// guard runs some of the plugin's code, unless the plugin has ended.
func (i *Instance) guard(work func()) {
	if i.closed {
		return
	}
	if cause := catch(work); cause != "" {
		i.fail(cause)
	}
}

func (i *Instance) fail(cause string) {
	if i.closed {
		return
	}
	i.reportPanic(cause)
	i.Close()
	if i.loaded && i.hub.OnPanic != nil {
		i.hub.OnPanic(i)
	}
}

func (i *Instance) reportPanic(cause string) {
	value, stack, _ := strings.Cut(cause, "\n")
	report, name := i.hub.shell.Report, i.Definition.Filename
	report(i.place.Errorf("GUI plugin switched off after a panic: %s", value).About(name).
		Advise("the Plugins menu loads it again, and -v prints the stack"))
	report(i.place.Notef("stack of the panic:\n%s", stack).About(name))
}

// blameByStack switches off the plugins of the package that is innermost on a panic's stack.
func (h *Hub) blameByStack(cause string) (found bool) {
	for line := range strings.Lines(cause) {
		culprits := slices.DeleteFunc(slices.Clone(h.instances), func(i *Instance) bool {
			return !strings.HasPrefix(line, i.packagePath()+".")
		})
		for _, culprit := range culprits {
			culprit.fail(cause)
		}
		if len(culprits) > 0 {
			return true
		}
	}
	return false
}

// packagePath returns the plugin's import path as a stack trace spells it.
func (i *Instance) packagePath() string {
	folder, function := path.Split(runtime.FuncForPC(reflect.ValueOf(i.Definition.Load).Pointer()).Name())
	name, _, _ := strings.Cut(function, ".")
	return folder + name
}
