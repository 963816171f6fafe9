package proc

import (
	"fmt"
	"slices"
	"strings"

	"parecer/internal/sys/disk"
	"parecer/internal/text/secret"
)

// gap stands in for what was not kept.
const gap = "\n[... %d bytes left out ...]\n"

// Ends is a writer of bounded size that keeps the start and the end of what it is given.
type Ends struct {
	head, tail []byte
	max, total int
}

// NewEnds keeps at most limit bytes.
func NewEnds(limit int) *Ends { return &Ends{max: limit} }

func (e *Ends) Write(p []byte) (int, error) {
	e.total += len(p)
	n := min(len(p), e.max/4-len(e.head))
	e.head = append(e.head, p[:n]...)
	e.tail = append(e.tail, p[n:]...)
	if len(e.tail) > 2*e.max {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-e.max:]...)
	}
	return len(p), nil
}

// Bytes is what was kept, with a line in place of what was not.
func (e *Ends) Bytes() []byte {
	if e.total <= e.max {
		return slices.Concat(e.head, e.tail)
	}
	return slices.Concat(e.head, fmt.Appendf(nil, gap, e.total-e.max), e.tail[len(e.tail)-(e.max-len(e.head)):])
}

// Masked is Bytes as text, with its secrets masked. A secret that the gap cut in two cannot be
// recognised, so the gap is widened after the masking by more than a private key's length.
func (e *Ends) Masked() (text string, changed bool) {
	if e.total <= e.max {
		return secret.Mask(disk.Text(e.Bytes()))
	}
	const margin = 4 << 10
	head, inHead := secret.Mask(disk.Text(e.head))
	tail, inTail := secret.Mask(disk.Text(e.tail[len(e.tail)-(e.max-len(e.head)):]))
	head, tail = head[:max(0, len(head)-margin)], tail[min(margin, len(tail)):]
	return strings.ToValidUTF8(head+fmt.Sprintf(gap, e.total-e.max+2*margin)+tail, ""), inHead || inTail
}
