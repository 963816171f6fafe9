package format1

import (
	"regexp"
	"sync"
)

type patternSet struct {
	colour, fence, tag, bullet, number, brackets, sentenceEnd *regexp.Regexp
	link, numberedPlace, place, lineCell, lead, fixLead       *regexp.Regexp
	marked, placeholder, scope, quoted                        *regexp.Regexp
}

var patterns = sync.OnceValue(func() patternSet {
	const lineWord = `(?:lines?|linhas?|l[ií]neas?)`
	return patternSet{
		colour:      regexp.MustCompile(`\x1b(?:\[[0-9;?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))`),
		fence:       regexp.MustCompile("^(?:`{3,}|~{3,}) ?[a-zA-Z]*$"),
		tag:         regexp.MustCompile(`^</?[a-z_]+>$`),
		bullet:      regexp.MustCompile(`^(?:(?:>|#+ |[-*+•] |\d+[.)] |\[[ xX]\] ) *)+`),
		number:      regexp.MustCompile(`^[fn]?\d+$`),
		brackets:    regexp.MustCompile(`\([^()]*\)`),
		sentenceEnd: regexp.MustCompile(`[.!;](?:[*_]* |$)| [-–—] |—`),
		link:        regexp.MustCompile(`\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\(((?:[^()\s]|\([^()\s]*\))+)\)`),
		// A cell that names a file and then a line, in any of the usual ways.
		numberedPlace: regexp.MustCompile(`(?i)^(.+?)(?:: ?[L~]?|#L|[,:]? \(?(?:` + lineWord + ` |L)|\()(\d{1,9})(?:$|[-–—:,;) +]|\.$)`),
		// file:line inside a sentence, with any range after it.
		place:    regexp.MustCompile(`((?:[A-Za-z]:)?[\pL\pN_.@/\\-][\pL\pN_.@/\\()\[\]+$-]*[./]\pL[\pL\pN_-]*|[A-Z][a-z]+file)(?::|#L)(\d{1,9})(?:[-–:,]L?\d+)*`),
		lineCell: regexp.MustCompile(`(?i)^(?:` + lineWord + ` |L)?(\d{1,9})(?: ?[-–,] ?L?\d+)*$`),
		lead:     regexp.MustCompile(`^[^\pL\pN]*([\pL\pN]+)(?:[*_\]):]| +[-–—(\x60\[]| *$)`),
		fixLead:  regexp.MustCompile(`(?i) [-–—] | (?:→|->) | \**(?:fix|correção|solución):\** `),
		marked:   regexp.MustCompile(`[*\[(]([\pL\pN]+):?[*\])]|(\p{Lu}{4,})|(\pL+)[*_ ]*\|`),
		scope:    regexp.MustCompile(` (?:in th(?:is|e)|n?est[ae]|ness[ae]) (?:changes?|diff|section|code|mudanca|alteracao|secao)$`),
		// A quotation, a line of a diff or a comment in code is not the reviewer speaking.
		quoted:      regexp.MustCompile(`^(?:[+>]|-\S|//|/\*|<!--)`),
		placeholder: regexp.MustCompile(`^[^\pL]*<[\pL ]+>[^\pL]*\|`),
	}
})
