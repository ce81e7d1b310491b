//go:build !soak

package glctx

// Only the build of `make soak` counts a context's objects.

func (*Context) drew()   {}
func (*Context) closed() {}
