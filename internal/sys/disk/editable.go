package disk

import "bytes"

// Editable gives a file's text for editing in place. Every byte is kept, except
// that UTF-16, which cannot be edited line by line, becomes UTF-8.
func Editable(data []byte) string {
	if bytes.IndexByte(data, 0) >= 0 {
		return Text(data)
	}
	return string(data)
}
