//go:build !linux

package glctx

import "errors"

func openEGL() (release func(), err error) {
	return nil, errors.New("drawing without a window works on Linux only")
}
