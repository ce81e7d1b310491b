//go:build !linux || wayland

package native

func endWithDisplay() {}
