package ci

import (
	"regexp"
	"strings"
)

// answer is a truth value that may be unknown. With this order, "and" is min and "or" is max.
type answer int

const (
	no answer = iota
	maybe
	yes
)

func answerOf(holds bool) answer {
	if holds {
		return yes
	}
	return no
}

// condition is what is left to read of a GitLab "if" expression, word by word.
type condition []string

// onMergeRequest says whether a GitLab "if" expression holds in a merge request's pipeline.
func onMergeRequest(expression string) answer {
	words := regexp.MustCompile(`"[^"]*"|'[^']*'|/(?:\\.|[^/])*/\w*|[=!][=~]|&&|\|\||[$\w{}]+|\S`)
	c := condition(words.FindAllString(expression, -1))
	holds := c.or()
	if len(c) > 0 {
		return maybe
	}
	return holds
}

func (c *condition) next() (word string) {
	if len(*c) > 0 {
		word, *c = (*c)[0], (*c)[1:]
	}
	return word
}

func (c *condition) skip(word string) bool {
	return len(*c) > 0 && (*c)[0] == word && c.next() != ""
}

func (c *condition) or() answer {
	holds := c.and()
	for c.skip("||") {
		holds = max(holds, c.and())
	}
	return holds
}

func (c *condition) and() answer {
	holds := c.term()
	for c.skip("&&") {
		holds = min(holds, c.term())
	}
	return holds
}

func (c *condition) term() answer {
	if c.skip("(") {
		defer c.skip(")")
		return c.or()
	}
	left := c.next()
	switch {
	case c.skip("=="), c.skip("=~"):
		return compare(left, c.next())
	case c.skip("!="), c.skip("!~"):
		return yes - compare(left, c.next())
	}
	return yes - compare(left, "null")
}

// compare says whether one word equals another, or matches it where that is a /pattern/.
func compare(left, right string) answer {
	a, b := valueOf(left), valueOf(right)
	if pattern, isPattern := strings.CutPrefix(right, "/"); isPattern && a.known {
		expression, err := regexp.Compile("(?i)" + pattern[:max(0, strings.LastIndex(pattern, "/"))])
		if err != nil {
			return maybe
		}
		return answerOf(expression.MatchString(a.text))
	}
	switch {
	case a.known && b.known:
		return answerOf(a.text == b.text)
	case a.known && a.text == "" && b.isSet, b.known && b.text == "" && a.isSet:
		return no
	}
	return maybe
}

// value is what is known of a word in a merge request's pipeline.
type value struct {
	text  string
	known bool
	isSet bool // it is not empty, whatever it holds
}

func valueOf(word string) value {
	switch name := strings.Trim(word, "${}"); {
	case len(word) > 1 && (word[0] == '"' || word[0] == '\''):
		return value{text: word[1 : len(word)-1], known: true}
	case name == "CI_PIPELINE_SOURCE":
		return value{text: "merge_request_event", known: true}
	case name == "null", name == "CI_COMMIT_BRANCH", name == "CI_COMMIT_TAG":
		return value{known: true}
	default:
		return value{isSet: name == "CI_DEFAULT_BRANCH" || name == "CI_OPEN_MERGE_REQUESTS" || name == "CI_MERGE_REQUEST_ID" || name == "CI_MERGE_REQUEST_IID"}
	}
}
