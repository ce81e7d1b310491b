//go:build cgo && (linux || darwin || freebsd)

package dynamic

import (
	"plugin"

	"github.com/pergola-sim/pergola/server/library/internal/linker"
)

func init() {
	linker.Open = func(path string) (any, error) {
		opened, err := plugin.Open(path)
		if err != nil {
			return nil, err
		}
		return opened.Lookup("Register")
	}
}
