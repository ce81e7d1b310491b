//go:build !linux

package main

import "log"

func main() { log.Fatal("pergola-bench runs only on Linux: it reads /proc and draws under Xvfb") }
