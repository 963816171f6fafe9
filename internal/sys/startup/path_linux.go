package startup

import "syscall"

// Go initialises the first package, by import path, whose imports are ready. This one needs only syscall, and so
// comes before time, without which neither os nor any library that looks for a program is ready. It must import no more.
func init() {
	path, isSet := syscall.Getenv("PATH")
	if isSet && syscall.Setenv("PATH", "") == nil {
		hidden = path
	}
}
