package proc

import "sync"

// Ahead starts work now, and gives the function that waits for its result.
// A hook's time goes on starting git, so what can overlap does.
func Ahead[T any](work func() (T, error)) (result func() (T, error)) {
	result = sync.OnceValues(work)
	go func() { _, _ = result() }()
	return result
}
