package spec

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Plan is the task list of plan.md.
type Plan struct {
	Tasks  []Task
	Digest string // unchanged by ticks, blank lines and line ends
}

// Task is one top-level checkbox of a plan.
type Task struct {
	Number string // as written, without padding ("3", "4.1"); else the task's position
	Title  string
	Text   string // the whole item with its sub-items, without the box
	Done   bool
}

var (
	namedNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:(?:task|tarefa|tarea)[\s\x{a0}#-]*|t-?)(\d+(?:\.\d+)*[a-z]?)\b`)
	})
	squeezedBox = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^( *(?:[-*+]|\d+[.)]))(\[[^\]\n]?\] )`)
	})
	bareNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(\d+(?:\.\d+)+)[.)]?\s|(\d+)(?:[.):]\s|\s[-–—]))`)
	})
)

// ParsePlan reads a decoded plan.md. Tasks are the boxes under a tasks heading,
// or all boxes but the criteria's where no heading has any. A box that calls
// itself "Task 9" under another heading counts too: late tasks get added there.
func ParsePlan(text string) Plan {
	head := splitHeader(text)
	doc := parseOutline(head.body)
	items := doc.items
	// With no space after its bullet, Markdown takes "-[ ] Task 2" for more text of task 1.
	if spaced := squeezedBox().ReplaceAllString(head.body, "$1 $2"); spaced != head.body {
		items = parseOutline(spaced).items
	}
	boxes := taskItems(items)
	// A plan with no box at all cannot be ticked, so it counts as having no tasks.
	if !slices.ContainsFunc(boxes, func(it item) bool { return it.boxed }) {
		boxes = nil
	}
	sectioned := slices.ContainsFunc(boxes, item.underTasks)
	var tasks []Task
	numbered := map[string]bool{}
	for _, box := range boxes {
		task, named := readTask(box)
		if box.underTasks() || !box.underCriteria() && (!sectioned || named && !numbered[task.Number]) {
			tasks, numbered[task.Number] = append(tasks, task), true
		}
	}
	numberTheRest(tasks)
	return Plan{Tasks: tasks, Digest: digest(head.text() + doc.unticked)}
}

// taskItems gives the items that may be tasks: those with a box, also under a group such as "Phase 1", and those that call
// themselves a task but lack the box.
func taskItems(items []item) (found []item) {
	for _, it := range items {
		grouped := taskItems(it.children)
		if it.boxed || it.underTasks() && callsItselfTask(it.text) && len(grouped) == 0 {
			found = append(found, it)
		} else {
			found = append(found, grouped...)
		}
	}
	return found
}

func callsItselfTask(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	return namedNumber().MatchString(strings.TrimSpace(withoutBold(line)))
}

func (it item) underTasks() bool {
	return slices.ContainsFunc(it.under, func(h heading) bool {
		return !h.isTitle && !h.aboutCriteria() && h.has("tasks", "task", "tarefas", "tarefa", "tareas")
	})
}

func (it item) underCriteria() bool { return slices.ContainsFunc(it.under, heading.aboutCriteria) }

func (h heading) aboutCriteria() bool { return !h.isTitle && h.has("criteria", "criterios") }

// readTask also reports whether the box calls itself a task.
func readTask(box item) (task Task, named bool) {
	line, _, _ := strings.Cut(box.text, "\n")
	line = strings.TrimSpace(withoutBold(line))
	task = Task{Title: line, Text: box.text, Done: box.ticked}
	match := namedNumber().FindStringSubmatch(line)
	named = match != nil
	if !named {
		match = bareNumber().FindStringSubmatch(line)
	}
	if match != nil {
		task.Number = plainNumber(strings.Join(match[1:], ""))
		task.Title = strings.TrimLeft(line[len(match[0]):], " \u00a0\t.:)-–—")
	}
	return task, named
}

// withoutBold drops the bold marks outside code spans.
func withoutBold(line string) string {
	spans := strings.Split(line, "`")
	for i := 0; i < len(spans); i += 2 {
		spans[i] = strings.ReplaceAll(spans[i], "**", "")
	}
	return strings.Join(spans, "`")
}

// numberTheRest gives each task with no number its position, or the next free number.
func numberTheRest(tasks []Task) {
	taken := map[string]bool{}
	for _, task := range tasks {
		taken[task.Number] = true
	}
	for i := range tasks {
		for n := i + 1; tasks[i].Number == ""; n++ {
			if number := strconv.Itoa(n); !taken[number] {
				tasks[i].Number, taken[number] = number, true
			}
		}
	}
}

func plainNumber(number string) string {
	number = strings.ToLower(strings.TrimSpace(number))
	for len(number) > 1 && number[0] == '0' && isDigit(number[1]) {
		number = number[1:]
	}
	return number
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// Task finds a task by its number, padded or not.
func (p Plan) Task(number string) (Task, bool) {
	number = plainNumber(number)
	i := slices.IndexFunc(p.Tasks, func(t Task) bool { return t.Number == number })
	if i < 0 {
		return Task{}, false
	}
	return p.Tasks[i], true
}

// Done counts the ticked tasks.
func (p Plan) Done() int { return len(p.ticked()) }

func (p Plan) ticked() []Task {
	return slices.DeleteFunc(slices.Clone(p.Tasks), func(t Task) bool { return !t.Done })
}

// Ticked lists the tasks that are done in after and were not in before.
// Renumbering or rewording a finished task does not tick it again.
func Ticked(before, after Plan) []Task {
	earlier, later := slices.Clone(before.Tasks), slices.Clone(after.Tasks)
	wasDone := map[Task]int{}
	// Each task is paired with its earlier version: by number and title, then by title alone, and then by number alone.
	for _, same := range []func(a, b Task) bool{
		func(a, b Task) bool { return a.Number == b.Number && a.Title == b.Title },
		func(a, b Task) bool { return a.Title == b.Title },
		func(a, b Task) bool { return a.Number == b.Number },
	} {
		later = slices.DeleteFunc(later, func(task Task) bool {
			i := slices.IndexFunc(earlier, func(e Task) bool { return same(e, task) })
			if i < 0 {
				return false
			}
			if earlier[i].Done {
				wasDone[task]++
			}
			earlier = slices.Delete(earlier, i, i+1)
			return true
		})
	}
	var ticked []Task
	for _, task := range after.ticked() {
		if wasDone[task]--; wasDone[task] < 0 {
			ticked = append(ticked, task)
		}
	}
	return ticked
}

// Next is the first task that is not done; nil when all are.
func (p Plan) Next() *Task {
	if i := slices.IndexFunc(p.Tasks, func(t Task) bool { return !t.Done }); i >= 0 {
		return &p.Tasks[i]
	}
	return nil
}

// Repeated lists the numbers that more than one task has, as after a conflict was settled by keeping both sides.
func (p Plan) Repeated() (numbers []string) {
	seen := map[string]int{}
	for _, task := range p.Tasks {
		if seen[task.Number]++; seen[task.Number] == 2 {
			numbers = append(numbers, task.Number)
		}
	}
	return numbers
}
