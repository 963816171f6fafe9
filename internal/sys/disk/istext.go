package disk

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// IsText reports whether a whole file is text: it is valid UTF-8, starts with a UTF-16 mark, or is nine-tenths
// printable. Git's own test, a zero byte near the start, would let one character hide a program.
func IsText(data []byte) bool {
	if utf8.Valid(data) || HasUTF16Mark(data) {
		return true
	}
	unprintable, allowed := 0, len(data)/10
	for len(data) > 0 && unprintable <= allowed {
		r, size := utf8.DecodeRune(data)
		// Bytes from 0xa0 are letters in the older encodings, such as Latin-1. 0xff mostly pads pictures.
		isOlderLetter := size == 1 && data[0] >= 0xa0 && data[0] != 0xff
		isInvalid := r == utf8.RuneError && size == 1
		if isInvalid && !isOlderLetter || unicode.IsControl(r) && !unicode.IsSpace(r) {
			unprintable += size
		}
		data = data[size:]
	}
	return unprintable <= allowed
}

// HasUTF16Mark reports whether a file starts as Windows PowerShell starts those that it writes.
func HasUTF16Mark(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}
