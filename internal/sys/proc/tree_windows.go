package proc

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Shell describes a run of a command line that a user wrote.
func Shell(line string) Cmd { return Cmd{Path: comSpec(), line: line} }

func comSpec() string { return cmp.Or(os.Getenv("ComSpec"), "cmd.exe") }

// adapt writes the command line by hand where cmd.exe will read it: for Shell,
// and for the .cmd shims that npm installs.
func adapt(cmd *exec.Cmd, c Cmd) {
	line := c.line
	if ext := strings.ToLower(filepath.Ext(cmd.Path)); ext == ".cmd" || ext == ".bat" {
		line = batchLine(cmd.Path, c.Args)
		cmd.Path = comSpec()
	}
	if line != "" {
		cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	}
}

// batchLine escapes arguments twice, because a shim's %* is parsed a second time.
func batchLine(path string, args []string) string {
	words := []string{`"` + path + `"`}
	for _, arg := range args {
		words = append(words, caret(caret(syscall.EscapeArg(arg))))
	}
	return strings.Join(words, " ")
}

func caret(word string) string {
	var b strings.Builder
	for _, r := range word {
		if strings.ContainsRune(`()%!^"<>&|`, r) {
			b.WriteByte('^')
		}
		b.WriteRune(r)
	}
	return b.String()
}

func interrupt(p *os.Process) error { return p.Kill() }

// runTree puts the program in a job that Windows kills when its handle closes.
func runTree(cmd *exec.Cmd) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(job) }()

	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	cmd.Cancel = func() error {
		_ = windows.TerminateJobObject(job, 1)
		return cmd.Process.Kill()
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	// This fails only for a program that has already ended.
	_ = cmd.Process.WithHandle(func(h uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(h)) })
	return cmd.Wait()
}
