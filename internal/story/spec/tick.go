package spec

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// firstBox is the box of a list item, with what comes before it on its line.
var firstBox = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\s*(?:[-*+]|\d+[.)])\s*(?:\*\*)?)\[[^\]]*\]`)
})

// SetDone ticks or unticks the task at an index of a plan's Tasks, and changes nothing else in the text.
// It reports false where the task has no box.
func SetDone(text string, index int, done bool) (string, bool) {
	tasks := ParsePlan(text).Tasks
	if tasks[index].Done == done {
		return text, true
	}
	box := "${1}[ ]"
	if done {
		box = "${1}[x]"
	}
	opening, _, _ := strings.Cut(tasks[index].Text, "\n")
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !strings.Contains(strings.ReplaceAll(line, "\u00a0", " "), strings.TrimSpace(opening)) {
			continue
		}
		// The same words may stand in a code block or a criterion too, so the parser confirms each try.
		edited := strings.Join(slices.Concat(lines[:i], []string{firstBox().ReplaceAllString(line, box)}, lines[i+1:]), "\n")
		if after := ParsePlan(edited).Tasks; len(after) == len(tasks) && after[index].Done == done {
			return edited, true
		}
	}
	return text, false
}

// AlignTicks gives each task, in all three versions of a plan, the tick that their merge should have.
// Git takes edits to neighbouring lines for a conflict. Once the ticks agree, only real edits are left to merge.
func AlignTicks(base, ours, theirs string) (alignedBase, alignedOurs, alignedTheirs string) {
	texts := []string{base, ours, theirs}
	plans := []Plan{ParsePlan(base), ParsePlan(ours), ParsePlan(theirs)}
	for i, task := range plans[0].Tasks {
		// A task is known by its number and its words. One that a side reworded or renumbered is left to git.
		same := func(other Task) bool { return other.Number == task.Number && other.Title == task.Title }
		at := []int{i, slices.IndexFunc(plans[1].Tasks, same), slices.IndexFunc(plans[2].Tasks, same)}
		if slices.Contains(at, -1) || plans[1].Tasks[at[1]].Done == task.Done && plans[2].Tasks[at[2]].Done == task.Done {
			continue
		}
		for version := range texts {
			texts[version], _ = SetDone(texts[version], at[version], !task.Done)
		}
	}
	return texts[0], texts[1], texts[2]
}
