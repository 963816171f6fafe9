package agents

import "strings"

// maxPatterns bounds what braces may expand to.
const maxPatterns = 256

// Globs splits a list of patterns at its commas, and expands {a,b}, since a tool may split at every comma.
func Globs(list string) []string {
	var patterns []string
	for _, pattern := range splitOutsideBraces(list) {
		// A line break would end the header that the pattern goes into.
		pattern = strings.Trim(strings.Join(strings.Fields(pattern), " "), `"'`)
		if pattern != "" {
			patterns = expand(pattern, patterns)
		}
	}
	return patterns
}

func splitOutsideBraces(list string) []string {
	var parts []string
	depth, start := 0, 0
	for i, r := range list {
		switch {
		case r == '{':
			depth++
		case r == '}' && depth > 0:
			depth--
		case r == ',' && depth == 0:
			parts, start = append(parts, list[start:i]), i+1
		}
	}
	return append(parts, list[start:])
}

// expand appends a pattern's expansions to found, innermost braces first.
func expand(pattern string, found []string) []string {
	end := strings.IndexByte(pattern, '}')
	start := strings.LastIndexByte(pattern[:max(end, 0)], '{')
	if start < 0 || len(found) >= maxPatterns {
		return append(found, pattern)
	}
	for choice := range strings.SplitSeq(pattern[start+1:end], ",") {
		found = expand(pattern[:start]+strings.TrimSpace(choice)+pattern[end+1:], found)
	}
	return found
}
