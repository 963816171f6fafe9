package reconcile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"

	"parecer/internal/text/nesting"

	"parecer/internal/text/marked"
)

// guardCommand is in every hook that we add. By it we still know a hook
// of ours after the user has edited it.
const guardCommand = "parecer guard"

// json plans a JSON file that we share with the user. The fragment is what we want in it, and is nil if that is nothing.
func (s fileState) json() Step {
	var fragment *hujson.Object
	if s.want != nil {
		doc, err := parseObject(s.want.Content)
		if err != nil {
			return s.keep(Unreadable, err)
		}
		fragment = doc.Value.(*hujson.Object)
	}
	if key := s.keyedAt(); key != "" {
		return s.keyed(fragment, "/"+key)
	}
	if s.isBlank() || s.wrote(s.content) || s.wants(s.content) {
		return s.wholeJSON(fragment)
	}
	return s.sharedJSON(fragment)
}

func (s fileState) isBlank() bool { return len(bytes.TrimSpace(bytes.TrimPrefix(s.content, bom))) == 0 }

// save is the step that writes an edited document back, unless nothing in it has changed.
func (s fileState) save(doc hujson.Value, next *Entry) Step {
	edited := doc.Pack()
	if bytes.HasPrefix(s.content, bom) {
		edited = slices.Concat(bom, edited)
	}
	if bytes.Equal(edited, s.content) {
		return Step{Action: Current, next: next}
	}
	return Step{Action: Update, New: edited, next: next}
}

func parseObject(text []byte) (hujson.Value, error) {
	text = bytes.TrimPrefix(text, bom)
	if bytes.IndexByte(text, 0) >= 0 {
		return hujson.Value{}, marked.ErrEncoding
	}
	if line := nesting.TooDeep(".json", string(text)); line > 0 {
		return hujson.Value{}, fmt.Errorf("line %d nests more than %d levels deep", line, nesting.Max)
	}
	doc, err := hujson.Parse(text)
	if err == nil && doc.Value.Kind() != '{' {
		err = errors.New("not a JSON object")
	}
	return doc, err
}

// wholeJSON plans a file that holds nothing of the user's.
func (s fileState) wholeJSON(fragment *hujson.Object) Step {
	if fragment == nil {
		if !s.wrote(s.content) {
			return Step{Action: Current}
		}
		return s.emptied()
	}
	e := &Entry{Kind: JSON, Sums: []string{Sum(s.want.Content)}}
	for _, member := range fragment.Members {
		recordAsOurs(e, pointer(wholeFile, member), member.Value)
	}
	if !s.exists || s.madeFile() || (s.last == nil && s.wants(s.content)) {
		e.Made = append(e.Made, wholeFile)
	}
	step := Step{Action: Update, New: s.want.Content, next: sorted(e)}
	switch {
	case !s.exists:
		step.Action = Create
	case s.wants(s.content):
		step.Action = Current
	}
	return step
}

// sharedJSON plans a file in which our share is list items, and the members that had to be made to hold them.
// The manifest knows each item by a digest of its place and its value.
func (s fileState) sharedJSON(fragment *hujson.Object) Step {
	doc, err := parseObject(s.content)
	if err != nil {
		return s.keep(Unreadable, err)
	}
	root := doc.Value.(*hujson.Object)
	m := merge{fileState: s, layout: layoutOf(root, s.content), entry: Entry{Kind: JSON}}
	if fragment != nil {
		recordAsOurs(&m.wanted, wholeFile, hujson.Value{Value: fragment})
		m.entry.Sums = []string{Sum(s.want.Content)}
	}
	if s.last != nil {
		m.entry.Made = slices.Clone(s.last.Made)
		m.removeOurs(root, wholeFile)
	}
	if m.edited {
		return s.keep(Edited, nil)
	}
	if fragment != nil {
		if err := m.add(root, fragment, wholeFile); err != nil {
			return s.keep(Unreadable, err)
		}
		return s.save(doc, sorted(&m.entry))
	}
	m.dropSettings(root)
	if len(root.Members) == 0 && s.madeFile() && !hasComment(doc) {
		return Step{Action: Remove}
	}
	return s.save(doc, nil)
}

// merge is one pass over a shared file.
type merge struct {
	fileState
	layout layout
	wanted Entry // every item and member of the fragment
	entry  Entry // our share once the pass is over
	edited bool
}

// removeOurs takes out the items that we added and no longer want, and then the
// lists and objects that we made and that this leaves empty.
func (m *merge) removeOurs(object *hujson.Object, at string) {
	for i, member := range slices.Backward(object.Members) {
		place, size := pointer(at, member), 1
		switch value := member.Value.Value.(type) {
		case *hujson.Object:
			m.removeOurs(value, place)
			size = len(value.Members)
		case *hujson.Array:
			m.removeOurItems(value, place)
			size = len(value.Elements)
		}
		unwanted := slices.Contains(m.last.Made, place) && !slices.Contains(m.wanted.Made, place)
		if size == 0 && unwanted && !hasComment(member.Value) {
			removeMember(object, i)
			m.entry.Made = slices.DeleteFunc(m.entry.Made, func(p string) bool { return p == place })
		}
	}
}

func (m *merge) removeOurItems(list *hujson.Array, at string) {
	for i, item := range slices.Backward(list.Elements) {
		sum := itemSum(at, item)
		switch {
		case slices.Contains(m.wanted.Sums, sum):
		case slices.Contains(m.last.Sums, sum), runsGuard(item) && m.force:
			removeItem(list, i)
		case runsGuard(item):
			m.edited = true
		}
	}
}

// dropSettings takes out the plain values that we added, such as "version",
// unless the user has since put hooks of their own in a file that we made.
func (m *merge) dropSettings(root *hujson.Object) {
	isTheirs := func(member hujson.ObjectMember) bool {
		_, plain := member.Value.Value.(hujson.Literal)
		return !plain || !slices.Contains(m.last.Made, pointer(wholeFile, member))
	}
	if m.madeFile() && slices.ContainsFunc(root.Members, isTheirs) {
		return
	}
	for i, member := range slices.Backward(root.Members) {
		if !isTheirs(member) {
			removeMember(root, i)
		}
	}
}

// add puts into object what it lacks of the fragment. A plain value that the
// user has set stays theirs.
func (m *merge) add(object, fragment *hujson.Object, at string) error {
	for _, want := range fragment.Members {
		place := pointer(at, want)
		i := indexOf(object, pointer(wholeFile, want))
		if i < 0 {
			m.layout.appendMember(object, want)
			recordAsOurs(&m.entry, place, want.Value)
			continue
		}
		if err := m.addInto(object.Members[i].Value.Value, want.Value.Value, place); err != nil {
			return err
		}
	}
	return nil
}

func (m *merge) addInto(have, want hujson.ValueTrimmed, at string) error {
	switch want := want.(type) {
	case *hujson.Object:
		object, ok := have.(*hujson.Object)
		if !ok {
			return fmt.Errorf("%s is not an object", at)
		}
		return m.add(object, want, at)
	case *hujson.Array:
		list, ok := have.(*hujson.Array)
		if !ok {
			return fmt.Errorf("%s is not a list", at)
		}
		m.addItems(list, want, at)
	}
	return nil
}

func (m *merge) addItems(list, fragment *hujson.Array, at string) {
	for _, want := range fragment.Elements {
		sum := itemSum(at, want)
		present := slices.ContainsFunc(list.Elements, func(have hujson.Value) bool { return itemSum(at, have) == sum })
		if !present {
			m.layout.appendItem(list, want)
		}
		if !present || runsGuard(want) || (m.last != nil && slices.Contains(m.last.Sums, sum)) {
			m.entry.Sums = append(m.entry.Sums, sum)
		}
	}
}

// recordAsOurs records a value as wholly ours.
func recordAsOurs(e *Entry, at string, v hujson.Value) {
	e.Made = append(e.Made, at)
	switch value := v.Value.(type) {
	case *hujson.Object:
		for _, member := range value.Members {
			recordAsOurs(e, pointer(at, member), member.Value)
		}
	case *hujson.Array:
		for _, item := range value.Elements {
			e.Sums = append(e.Sums, itemSum(at, item))
		}
	}
}

func sorted(e *Entry) *Entry {
	e.Sums, e.Made = union(e.Sums, nil), union(e.Made, nil)
	return e
}

func pointer(parent string, member hujson.ObjectMember) string {
	return parent + "/" + member.Name.Value.(hujson.Literal).String()
}

// itemSum digests a value with its place. It ignores layout and the order of keys, which the tools change when
// they save their own settings.
func itemSum(at string, item hujson.Value) string {
	text := compact(item)
	var value any
	if json.Unmarshal(text, &value) == nil {
		if canonical, err := json.Marshal(value); err == nil {
			text = canonical
		}
	}
	return Sum(append([]byte(at+" "), text...))
}

func runsGuard(item hujson.Value) bool { return bytes.Contains(compact(item), []byte(guardCommand)) }
