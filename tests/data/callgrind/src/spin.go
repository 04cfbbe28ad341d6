package main

import (
	"os"
	"runtime/pprof"
)

var sink int

//go:noinline
func spin(n int) {
	for i := 0; i < n; i++ {
		sink += i
	}
}

//go:noinline
func light() { spin(2e7) }

//go:noinline
func heavy() { spin(8e7) }

func main() {
	pprof.StartCPUProfile(os.Stdout)
	light()
	heavy()
	pprof.StopCPUProfile()
}
