package proc

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detachments are the ways to start a program that outlives us, in the order of trying.
//
// It gets a hidden console of its own. Closing ours then does not end it, and the programs that it starts open no window.
// An editor may run its terminal in a job that ends with it, so the program leaves that job where Windows allows.
func detachments() []*syscall.SysProcAttr {
	const apart = windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP
	return []*syscall.SysProcAttr{{CreationFlags: apart | windows.CREATE_BREAKAWAY_FROM_JOB}, {CreationFlags: apart}}
}
