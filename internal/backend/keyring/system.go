package keyring

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	system "github.com/zalando/go-keyring"

	"parecer/internal/text/msg"
)

// Variable, set to "off", sends new keys to the file and leaves the system's keyring alone.
const Variable = "PARECER_KEYRING"

const service = "parecer"

// timeout bounds a call to the keyring. A locked one waits for a password, perhaps on a screen that nobody sees.
const timeout = 20 * time.Second

// errNoKeyring is what a user gets over ssh, after storing the key from the desktop.
var errNoKeyring = errors.New("this session has no keyring")

func turnedOff() bool { return strings.EqualFold(os.Getenv(Variable), "off") }

func (a Account) label() string { return a.Backend + " " + a.Origin }

// systemSet reports whether there was a keyring to take the key.
func systemSet(ctx context.Context, account Account, key string) (taken bool, err error) {
	if turnedOff() {
		return false, nil
	}
	return call(ctx, func() (bool, error) {
		if !present() {
			return false, nil
		}
		return true, system.Set(service, account.label(), key)
	})
}

func systemGet(ctx context.Context, account Account) (string, error) {
	return onStoredKey(ctx, func() (string, error) { return system.Get(service, account.label()) })
}

func systemDelete(ctx context.Context, account Account) error {
	_, err := onStoredKey(ctx, func() (string, error) { return "", system.Delete(service, account.label()) })
	return err
}

// onStoredKey does some work on a key that was put in the system's keyring. The user may have taken it out since, which is no error.
func onStoredKey(ctx context.Context, work func() (string, error)) (string, error) {
	if turnedOff() {
		return "", nil
	}
	return call(ctx, func() (string, error) {
		if !present() {
			return "", errNoKeyring
		}
		key, err := work()
		if errors.Is(err, system.ErrNotFound) {
			return "", nil
		}
		return key, err
	})
}

// call gives the library, which takes no context, a deadline. A call that hangs is left behind.
func call[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := work()
		done <- result{value, err}
	}()
	var none T
	select {
	case r := <-done:
		if r.err != nil {
			return none, msg.Fail(msg.ExitLogin, msg.BackendsKeyringLocked()).Because(r.err)
		}
		return r.value, nil
	case <-time.After(timeout):
		return none, msg.Fail(msg.ExitLogin, msg.BackendsKeyringLocked())
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
