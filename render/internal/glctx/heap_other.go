//go:build !linux

package glctx

func keepFreedMemory() {}
