//go:build !linux

package keyring

import "runtime"

// present reports whether the system comes with a keyring.
func present() bool { return runtime.GOOS == "darwin" || runtime.GOOS == "windows" }
