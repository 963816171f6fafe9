//go:build unix

package proc

import "syscall"

// detachments are the ways to start a program that outlives us, in the order of trying. A new session gets no hang-up from our terminal.
func detachments() []*syscall.SysProcAttr { return []*syscall.SysProcAttr{{Setsid: true}} }
