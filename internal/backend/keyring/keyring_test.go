package keyring

import (
	"context"
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"parecer/internal/text/msg"
)

func TestAKeyringThatHangsIsLocked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hang := func() (string, error) {
			<-t.Context().Done()
			return "", nil
		}
		if _, err := call(t.Context(), hang); !msg.Is(err, msg.BackendsKeyringLockedID) {
			t.Errorf("got %v", err)
		}
		interrupted, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := call(interrupted, hang); !errors.Is(err, context.Canceled) {
			t.Errorf("after Ctrl-C: got %v", err)
		}
	})
}

func TestTheFileStaysPrivateAndIsNeverQuoted(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "APPDATA"} {
		t.Setenv(name, home)
	}
	t.Setenv(Variable, "off")
	path, _ := Path()
	first, second := Account{"a", "https://one:443"}, Account{"a", "https://two:443"}
	_, errFirst := Set(t.Context(), first, `odd"key\1`)
	errOpen := os.Chmod(path, 0o644)
	_, errSecond := Set(t.Context(), second, "other")
	key, errGet := Get(t.Context(), first)
	info, errStat := os.Stat(path)
	if err := errors.Join(errFirst, errOpen, errSecond, errGet, errStat); err != nil {
		t.Fatal(err)
	}
	if key != `odd"key\1` || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("got %q from a file of mode %s", key, info.Mode())
	}

	if err := os.WriteFile(path, []byte("key = opensesame\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Get(t.Context(), first); !msg.Is(err, msg.BackendsKeysUnreadableID) || strings.Contains(err.Error(), "opensesame") {
		t.Errorf("got %v", err)
	}
}
