package related

import (
	"iter"
	"strings"
	"sync"
)

// This file reads source code without knowing its language. It relies on what the common ones share:
// how names are spelled, the few shapes of a definition, and indentation.

func wordSet(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}

const (
	definingWords = "func function def fn fun sub class interface struct enum trait record mixin extension type typedef module object"
	// A name that follows one of these is being used, though the line looks like "Type name(".
	usingWords = "return new await yield throw raise else case in of is as not and or if elif while for with assert go defer echo print typeof when"
	otherWords = "import from package using use namespace export default require const let var val final static readonly public private protected " +
		"internal abstract override virtual async extends implements throws this self super base try catch except finally foreach switch break " +
		"continue pass range lambda instanceof null nil None undefined true false True False void int long float double bool boolean string String " +
		"Object str char byte error err any len get set the"
)

var (
	defining = wordSet(definingWords)
	using    = wordSet(usingWords)
	keywords = wordSet(definingWords + " " + usingWords + " " + otherWords)
)

func isNameByte(c byte) bool {
	return c == '_' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
}

// words yields each run of letters, digits and underscores in a line, with its offset.
func words(line string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(line); start++ {
			end := start
			for end < len(line) && isNameByte(line[end]) {
				end++
			}
			if end > start && !yield(start, line[start:end]) {
				return
			}
			start = end
		}
	}
}

func wordsOf(line string) map[string]bool {
	set := map[string]bool{}
	for _, word := range words(line) {
		set[word] = true
	}
	return set
}

// isName leaves out keywords, numbers, and words too short or too long to be worth a search.
func isName(word string) bool {
	return len(word) >= 3 && len(word) <= 80 && word[0] > '9' && !keywords()[word]
}

// usage is what a line does with a name.
type usage int

const (
	mentioned usage = iota
	assigned        // a variable, a field or a constant gets its value or its type
	defined         // a function or a type starts here
)

// usageAt tells what a line does with the name at an offset.
func usageAt(line string, at int, name string) usage {
	before, after := strings.TrimSpace(strings.TrimSuffix(line[:at], "$")), strings.TrimSpace(line[at+len(name):])
	previous := before[strings.LastIndexAny(before, " \t(")+1:]
	// A type may stand before the name, as in "List<User> users", but nothing that makes the line an expression.
	plainStart := !strings.ContainsAny(before, `(="'`) && !using()[previous]
	typed := plainStart && before != "" && (isNameByte(before[len(before)-1]) || strings.ContainsAny(previous[max(0, len(previous)-1):], ">]?*") && len(previous) > 1 && !strings.HasSuffix(previous, "->"))
	takesArguments := strings.HasPrefix(after, "(") || strings.HasPrefix(after, "<") && strings.Contains(after, ">(")
	value, isSet := valueIn(after)
	switch {
	case isComment(line) || isImport(line):
		return mentioned
	case defining()[previous] && plainStart && !isSet, previous == "get" && plainStart, previous == "type" && isSet:
		return defined
	case takesArguments && strings.HasPrefix(before, "func (") && strings.Index(before, ")") == len(before)-1:
		return defined // a method in Go
	case takesArguments && typed, typed && (strings.HasPrefix(after, "=>") || strings.HasPrefix(after, "{ get")):
		return defined
	case takesArguments && before == "" && strings.HasSuffix(after, "{") && strings.Count(after, "(") == strings.Count(after, ")"):
		return defined // a method in JavaScript, or a constructor
	case isSet && plainStart && (strings.HasPrefix(value, "function") || strings.HasPrefix(value, "async") || strings.HasPrefix(value, "(") && strings.Contains(value, "=>")):
		return defined
	case isSet && plainStart, typed && (after == ";" || after == ""):
		return assigned
	}
	return mentioned
}

// valueIn gives what follows the "=", ":=" or ":" at the start of a text.
func valueIn(text string) (value string, found bool) {
	if strings.HasPrefix(text, "==") || strings.HasPrefix(text, "=>") || strings.HasPrefix(text, "::") {
		return "", false
	}
	value = strings.TrimLeft(text, ":=")
	return strings.TrimSpace(value), value != text
}

// definedIn is the function or type that a line defines, or "".
func definedIn(line string) string {
	for at, word := range words(line) {
		if (isName(word) || word == "get" || word == "set") && usageAt(line, at, word) == defined {
			return word
		}
	}
	return ""
}

func startsWith(line string, prefixes ...string) bool {
	line = strings.TrimLeft(line, " \t\uFEFF") // the first line of a diff or of a search may have a byte order mark
	for _, prefix := range prefixes {
		if strings.HasPrefix(line, prefix) {
			return true
		}
	}
	return false
}

func isComment(line string) bool { return startsWith(line, "//", "/*", "* ", "*/", "# ", "<!--") }

func isImport(line string) bool {
	return startsWith(line, "import ", "from ", "use ", "package ", "namespace ", "#include") || startsWith(line, "using ") && !strings.Contains(line, "=")
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// source is the lines of a file. Line numbers start at 1.
type source []string

func (s source) line(n int) string { return s[n-1] }

// blockEnd is the last line of the block that starts at a line: all that is indented further, and the closing bracket.
func (s source) blockEnd(start int) int {
	end, indent := start, indentOf(s.line(start))
	for n := start + 1; n <= len(s); n++ {
		line := s.line(n)
		switch {
		case strings.TrimSpace(line) == "":
		case indentOf(line) > indent, indentOf(line) == indent && startsWith(line, "{", ")", "]"):
			end = n
		case indentOf(line) == indent && (startsWith(line, "}") || strings.TrimSpace(line) == "end"):
			return n
		default:
			return end
		}
	}
	return end
}

// enclosing lists the lines that define the functions and types around a line, the innermost first.
func (s source) enclosing(inner int) []int {
	var starts []int
	limit := maxLineLength // only a line that is indented less than this can hold the inner one
	for n := inner; n >= 1 && limit > 0; n-- {
		line := s.line(n)
		if indentOf(line) >= limit || strings.TrimSpace(line) == "" || isComment(line) || startsWith(line, "#") {
			continue
		}
		limit = indentOf(line)
		if startsWith(line, "{", "}", ")") {
			limit++ // the line that it belongs to is above it, and as far in
		} else if definedIn(line) != "" {
			starts = append(starts, n)
		}
	}
	return starts
}
