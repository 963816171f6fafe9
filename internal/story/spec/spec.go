// Package spec parses a story's spec.md and plan.md, links criteria to tasks and tests, and names the story's folder. It is
// lenient, since people and models write these files by hand. It does no I/O.
package spec

import "slices"

// Spec is what the gate and the reviewers need from spec.md.
type Spec struct {
	Approved bool
	Issue    int // the header's; 0 when it names none
	Title    string
	Criteria []string // each as written, sub-items included, without its box
	Digest   string   // unchanged by ticks, blank lines and line ends
	Wording  string   // unchanged by a formatter too

	inPortuguese bool // the heading of its criteria is in Portuguese
}

// Parse reads a decoded spec.md.
func Parse(text string) Spec {
	head := splitHeader(text)
	doc := parseOutline(head.body)
	s := Spec{Approved: head.approved(), Issue: head.issue(), Title: doc.title, Digest: digest(head.text() + doc.unticked)}
	for _, it := range doc.items {
		if it.text != "" && slices.ContainsFunc(it.under, heading.namesCriteria) {
			s.Criteria = append(s.Criteria, it.text)
			s.inPortuguese = slices.ContainsFunc(it.under, func(h heading) bool { return h.has("criterios", "criterio") })
		}
	}
	s.Wording = wording(head.text(), doc.unticked, len(s.Criteria))
	return s
}

// Is reports whether a round's spec_digest names this spec. Format 1 stored the Digest, and format 2 stores the Wording.
func (s Spec) Is(stored string) bool { return stored == s.Wording || stored == s.Digest }

// longestName is the number of words in "Critérios de aceite". A title with more is about something else.
const longestName = 3

func (h heading) namesCriteria() bool {
	criteria := h.has("criteria", "criterion", "criterios", "criterio")
	if !criteria || h.isTitle && len(h.words) > longestName {
		return false
	}
	return len(h.words) == 1 || h.has("acceptance", "aceite", "aceitacao", "aceptacion")
}
