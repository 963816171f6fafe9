package cmd

import (
	"runtime"
	"runtime/debug"
)

// putOffCollecting delays the first garbage collection, which a short command never earns back.
// After it the usual pace returns, so that a large change takes no more memory.
func putOffCollecting() {
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
