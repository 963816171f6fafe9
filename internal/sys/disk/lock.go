package disk

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Lock takes a lock that the system frees when the process dies. If another
// process holds it, Lock calls waiting once and waits.
func Lock(ctx context.Context, file string, waiting func()) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return nil, writeError(file, err)
	}
	lock := flock.New(file)
	held, err := lock.TryLock()
	if err == nil && !held {
		waiting()
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil {
		return nil, writeError(file, err)
	}
	return func() { _ = lock.Unlock() }, nil
}
