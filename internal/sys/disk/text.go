package disk

import (
	"bytes"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"parecer/internal/text/msg"
	"parecer/internal/text/nesting"
)

// MaxText is the size limit of a config, role, spec, plan or document, in bytes.
const MaxText = 4 << 20

// Text decodes a file as people save it: UTF-8 or UTF-16, BOM or none, LF or CRLF.
// Invalid bytes become U+FFFD, so do not write the result back over a user's file.
func Text(data []byte) string { return strings.ReplaceAll(Decode(data), "\r\n", "\n") }

// Decode is Text with the line ends left as they are.
func Decode(data []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return string(decoded)
}

// Read reads a file of at most MaxText bytes.
func Read(fsys fs.FS, name string) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, MaxText+1))
	if len(data) > MaxText {
		return nil, msg.Usage(msg.DiskTooLarge(name, MaxText>>20))
	}
	return data, err
}

// ReadText is Read, then UserText.
func ReadText(fsys fs.FS, name string) (string, error) {
	data, err := Read(fsys, name)
	if err != nil {
		return "", err
	}
	return UserText(name, data)
}

// UserText is Text for a file that is about to be parsed. It refuses what would
// be misread in silence, and what nests too deeply. Text in another encoding
// comes back along with its error, as far as it can be read.
func UserText(name string, data []byte) (string, error) {
	text := Text(data)
	if err := CheckNesting(name, text); err != nil {
		return "", err
	}
	if line := foreignLine(data, text); line > 0 {
		return text, msg.Usage(msg.DiskEncoding(line, name))
	}
	// A stray CR is pasted text; more of them than LFs are the file's line ends.
	if strings.Count(text, "\r")-strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return text, msg.Usage(msg.DiskLineEnds(name))
	}
	return text, nil
}

// foreignLine is the first line that shows the data not to be UTF-8 or UTF-16, or 0.
func foreignLine(data []byte, text string) int {
	// NUL is what UTF-32, or UTF-16 with no BOM, decodes to.
	signs := "\x00"
	isUTF16 := bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
	if !isUTF16 && !utf8.Valid(data) {
		signs += "\ufffd"
	}
	at := strings.IndexAny(text, signs)
	if at < 0 {
		return 0
	}
	return strings.Count(text[:at], "\n") + 1
}

// CheckNesting refuses a TOML, Markdown, JSON or YAML text that nests too deeply to be parsed.
func CheckNesting(name, text string) error {
	if line := nesting.TooDeep(name, text); line > 0 {
		return msg.Usage(msg.DiskTooDeep(nesting.Max, line, name))
	}
	return nil
}

// Editable gives a file's text for editing in place. Every byte is kept, except
// that UTF-16, which cannot be edited line by line, becomes UTF-8.
func Editable(data []byte) string {
	if bytes.IndexByte(data, 0) >= 0 {
		return Text(data)
	}
	return string(data)
}
