package finding

import (
	"regexp"
	"sync"
)

type patternSet struct {
	colour, fence, tag, bullet, listItem, rule, number, label *regexp.Regexp
	brackets, sentenceEnd, quoted, placeholder                *regexp.Regexp
	link, numberedPlace, place, file, lineCell, lineWords     *regexp.Regexp
	lead, fixLead, marked, tagged, scope, element, html       *regexp.Regexp
}

var patterns = sync.OnceValue(func() *patternSet {
	const (
		lineWord = `(?:lines?|linhas?|l[ií]neas?)`
		// Without a line, only the ending tells a file from "cart.total" or "e.g".
		endings = `[cm]?[jt]sx?|py|go|java|kt|rb|rs|php|cs|c|h|cpp|swift|dart|vue|svelte|html|s?css|sql|prisma|sh|json|ya?ml|toml|xml|md` +
			`|graphql|gql|proto|tf|ipynb|ini|cfg|conf|properties|gradle|hpp|cc|scala|exs?|lua|ps1|bat|txt|csv|ejs|erb|astro`
	)
	return &patternSet{
		colour:   regexp.MustCompile(`\x1b(?:\[[0-9;?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))`),
		fence:    regexp.MustCompile("^(?:`{3,}|~{3,}) ?[a-zA-Z]*$"),
		tag:      regexp.MustCompile(`^</?[a-z_]+>$`),
		element:  regexp.MustCompile(`^<([a-z_]+)>([^<]+)</[a-z_]+>$`),
		html:     regexp.MustCompile(`<(/?(?:table|thead|tbody|tr|t[dh]|[ou]l|li|details|summary))(?: [^<>]*)?>`),
		bullet:   regexp.MustCompile(`^(?:(?:>|#+ |[-*+•–] |\d+[.)] |[a-z]\) |\[[ xX]\] ) *)+`),
		listItem: regexp.MustCompile(`^(?:> ?)*(?:[-*+•–]|\**(\d+[.)]|[a-z]\))\**) `),
		rule:     regexp.MustCompile(`^[-|:= ]*-[-|:= ]*$`),
		number:   regexp.MustCompile(`^[fn]?\d+$`),
		// "Finding 2:", "C1." or "3)" before a title. P1 is a severity.
		label:       regexp.MustCompile(`^[#*\[ ]*(?:((?i:finding|issue|problem|bug|apontamento|achado|problema|hallazgo)) #?[A-Z]?-?(\d+)\b|[A-OQ-Z]?-?(\d+)[.):\]]\**(?: |$)|[A-OQ-Z]-?(\d+)\** [-–—])`),
		brackets:    regexp.MustCompile(`\([^()]*\)`),
		sentenceEnd: regexp.MustCompile(`[.!;](?:[*_]* |$)| [-–—] |—`),
		// A quotation, a line of a diff or a comment in code is not the reviewer speaking.
		quoted:      regexp.MustCompile(`^(?:[+>]|-\S|//|/\*|<!--)`),
		placeholder: regexp.MustCompile(`^[^\pL]*<[\pL ]+>[^\pL]*\|`),
		link:        regexp.MustCompile(`\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\(((?:[^()\s]|\([^()\s]*\))+)\)`),
		// A cell that names a file and then a line, in any of the usual ways.
		numberedPlace: regexp.MustCompile(`(?i)^(.+?)(?:: ?[L~]?|#L|[,:]? \(?(?:` + lineWord + ` |L)|\()(\d{1,9})(?:$|[-–—:,;) +]|\.$)`),
		// file:line inside a sentence, with any range after it.
		place: regexp.MustCompile(`((?:[A-Za-z]:)?[\pL\pN_.@/\\-][\pL\pN_.@/\\()\[\]+$-]*[./]\pL[\pL\pN_-]*|[A-Z][a-z]+file)` +
			`(?::L?|#L|[\x60*]*[,:]? \(?(?i:` + lineWord + `) )(\d{1,9})(?:[-–:,]L?\d+)*`),
		file:      regexp.MustCompile(`([\pL\pN_.@/\\-]+\.(?:` + endings + `)|\B\.(?:env|gitignore)|(?:Docker|Make)file)(?:$|[^\pL\pN(_])`),
		lineCell:  regexp.MustCompile(`(?i)^(?:` + lineWord + ` |L)?(\d{1,9})(?: ?[-–,] ?L?\d+)*$`),
		lineWords: regexp.MustCompile(`(?:(?i:\b` + lineWord + ` )|^\**L)(\d{1,9})\b`),
		lead:      regexp.MustCompile(`^[^\pL\pN]*([\pL\pN]+)(?:[*_\]):]| +[-–—(\x60\[]| *$)`),
		fixLead:   regexp.MustCompile(`(?i) [-–—] | (?:→|->) | \**(?:fix|correção|solución):\** `),
		marked:    regexp.MustCompile(`[*\[(]([\pL\pN]+):?[*\])]|(\p{Lu}{4,})|(\pL+)[*_ ]*\|`),
		// A severity as a tag anywhere in a title: "[High]", "(severity: low)", "— Medium".
		tagged: regexp.MustCompile(`[\[(]([^\[\]()]{2,30})[\])]| [-–—] ([\pL*: ]{3,30})$`),
		scope:  regexp.MustCompile(` (?:in th(?:is|e)|n?est[ae]|ness[ae]) (?:changes?|diff|section|code|mudanca|alteracao|secao|rodada)$`),
	}
})
