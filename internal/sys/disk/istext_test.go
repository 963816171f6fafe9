package disk_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"parecer/internal/sys/disk"
)

func TestIsText(t *testing.T) {
	compressed := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{}).Read(compressed)
	code := strings.Repeat("run(user);\n", 1000)
	for name, c := range map[string]struct {
		data string
		want bool
	}{
		"empty":                        {"", true},
		"a zero byte":                  {"const sep = '\x00';\n", true},
		"mostly zero bytes":            {"run()//" + strings.Repeat("\x00", 500), true},
		"Latin-1 with a zero byte":     {"// a\xe7\xe3o n\xe3o \xe9 \x00 feita\n", true},
		"Chinese with one broken byte": {strings.Repeat("用户登录失败", 9) + "\x80", true},
		"UTF-16":                       {"\xff\xfea\x00b\x00", true},
		"code after a picture's start": {"\x89PNG\r\n\x1a\n" + string(compressed[:900]) + code, true},
		"a picture":                    {"\x89PNG\r\n\x1a\n" + string(compressed), false},
		"a white bitmap":               {"BM\x00\x00" + strings.Repeat("\xff", 500), false},
	} {
		if got := disk.IsText([]byte(c.data)); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
