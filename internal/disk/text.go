package disk

import (
	"io"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"parecer/internal/msg"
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

// ReadText is Read, then Text.
func ReadText(fsys fs.FS, name string) (string, error) {
	data, err := Read(fsys, name)
	return Text(data), err
}
