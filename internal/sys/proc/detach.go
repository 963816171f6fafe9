package proc

import "context"

// Detach starts a program that outlives this one and its terminal, and does not wait for it. Only Path, Args, Dir
// and Env of c are used. It gets none of our pipes, so whoever waits for our output to end does not wait for it.
func Detach(c Cmd) (err error) {
	for _, attributes := range detachments() {
		cmd := command(context.Background(), c)
		cmd.SysProcAttr = attributes
		if err = cmd.Start(); err == nil {
			return cmd.Process.Release()
		}
	}
	return err
}
