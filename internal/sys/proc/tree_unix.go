//go:build unix

package proc

import (
	"os"
	"os/exec"
	"syscall"
)

// Shell describes a run of a command line that a user wrote.
func Shell(line string) Cmd { return Cmd{Path: "/bin/sh", Args: []string{"-c", line}, line: line} }

func adapt(*exec.Cmd, Cmd) {}

// interrupt lets the program remove its lock files; WaitDelay kills one that lingers.
func interrupt(p *os.Process) error { return p.Signal(syscall.SIGTERM) }

// runTree gives the program a session of its own, so that it cannot prompt on
// the terminal and one signal reaches all that it started.
func runTree(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	kill := func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.Cancel = kill
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	_ = kill() // usually nothing is left
	return err
}
