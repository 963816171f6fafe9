package record

import (
	"slices"

	"parecer/internal/problem"
)

// classes are in the order of their exit codes, which start at problem.Login.
var classes = []Class{Login, Quota, RateLimit, Network, Timeout, Unreadable, TooLarge, Other}

// Exit is the exit code for a review that ends with this failure.
func (c Class) Exit() problem.Exit {
	if i := slices.Index(classes, c); i >= 0 {
		return problem.Login + problem.Exit(i)
	}
	return problem.Other
}

// ClassOf reads the exit code of a command back end that failed.
func ClassOf(exit int) Class {
	if i := exit - int(problem.Login); i >= 0 && i < len(classes) {
		return classes[i]
	}
	return Other
}
