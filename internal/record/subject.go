package record

import "strings"

// TaskNumber is a task's number as the plan has it ("3", "4.1"), or "" for another subject.
func (s Subject) TaskNumber() string {
	_, number, _ := strings.Cut(string(s), "-")
	if len(number) > 1 && '0' <= number[1] && number[1] <= '9' {
		return strings.TrimPrefix(number, "0")
	}
	return number
}
