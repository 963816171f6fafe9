package git

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
)

// cachedTree reads the tree that git has noted in an index file, as it does just
// before pre-commit. It is "" where there is no such note, or the index has changed since.
// The layout is that of git's "index-format" document, versions 2 to 4.
func cachedTree(index []byte, idSize int) ID {
	const headerSize, extensionHeader = 12, 8
	if len(index) < headerSize || string(index[:4]) != "DIRC" {
		return ""
	}
	version, rest := binary.BigEndian.Uint32(index[4:]), index[headerSize:]
	if version < 2 || version > 4 {
		return ""
	}
	for range binary.BigEndian.Uint32(index[8:]) {
		size := entrySize(rest, version, idSize)
		if size == 0 || size > len(rest) {
			return ""
		}
		rest = rest[size:]
	}
	for len(rest) >= extensionHeader+idSize { // a checksum ends the file
		name, size := string(rest[:4]), uint64(binary.BigEndian.Uint32(rest[4:]))
		rest = rest[extensionHeader:]
		if size > uint64(len(rest)) {
			return ""
		}
		if name == "TREE" {
			return rootOf(rest[:size], idSize)
		}
		rest = rest[size:]
	}
	return ""
}

// entrySize is the length of the index entry that starts data; 0 where it is cut short.
func entrySize(data []byte, version uint32, idSize int) int {
	const statSize, flagsSize, hasMoreFlags, moreBytes = 40, 2, 0x40, 0x80
	size := statSize + idSize + flagsSize
	if size > len(data) {
		return 0
	}
	if data[size-flagsSize]&hasMoreFlags != 0 {
		size += flagsSize
	}
	if version == 4 { // a number says how much of the previous name to drop
		for size < len(data) && data[size]&moreBytes != 0 {
			size++
		}
		size++
	}
	nameSize := bytes.IndexByte(data[min(size, len(data)):], 0)
	if nameSize < 0 {
		return 0
	}
	size += nameSize + 1
	if version == 4 {
		return size
	}
	return (size + 7) / 8 * 8 // padded with NULs
}

// rootOf reads the first entry of the tree cache: an empty name, counts, and an id unless the first count is -1.
func rootOf(cache []byte, idSize int) ID {
	counts, id, _ := bytes.Cut(cache, []byte{'\n'})
	if len(counts) < 2 || counts[0] != 0 || counts[1] == '-' || len(id) < idSize {
		return ""
	}
	return ID(hex.EncodeToString(id[:idSize]))
}
