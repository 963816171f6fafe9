package finding

// fence follows code fences. Their content is read, as whole replies come in
// one, but a "# Note" comment in a snippet must not outlive the snippet.
func (p *parser) fence(text string, ahead []line) {
	opens := !p.fenced || len(words(text)) > 0
	if p.open != nil && opens {
		p.snippet = snippetLength(ahead)
	}
	if p.snippet > 0 {
		return
	}
	p.open, p.fenced = nil, !p.fenced
	if p.fenced {
		p.beforeFence = p.outline
	} else if !p.outline.current().strict() {
		p.outline = p.beforeFence
	}
}

// snippetLength counts the lines up to the closing fence. It is 0 if there is none, or if they may hold a finding.
func snippetLength(ahead []line) int {
	for i, l := range ahead {
		if patterns().fence.MatchString(l.text) {
			return i + 1
		}
		if _, isRow := readRow(l.text); isRow || looksLikeFinding(l.text) {
			return 0
		}
	}
	return 0
}

func (p *parser) quote(text string) {
	p.snippet--
	if p.snippet > 0 && text != "" {
		p.open.add(text)
	}
}
