package library

import "sync"

// bundles holds each compiled-in library's Register function by the library's name.
// Like the libraries that have been opened, they belong to the process.
var bundles sync.Map

// Bundle makes a package that is compiled into the program count as the library
// of a name. `pergola plugin bundle` writes the calls.
func Bundle[Registry any](name string, register func(*Registry)) { bundles.Store(Name(name), register) }

func bundleOf[Registry any](name string) func(*Registry) {
	stored, _ := bundles.Load(name)
	register, _ := stored.(func(*Registry))
	return register
}

func bundledNames[Registry any]() []string {
	var names []string
	for key := range bundles.Range {
		if name, _ := key.(string); bundleOf[Registry](name) != nil {
			names = append(names, name)
		}
	}
	return names
}
