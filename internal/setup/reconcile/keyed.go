package reconcile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// In a keyed file, our share is whole members of one object. The entry's Made then has
// the pointer to that object, followed by anyMember.
const anyMember = "/*"

// IsKeyed reports whether our share of the file is members of one object.
func (e Entry) IsKeyed() bool { return e.key() != "" }

// key is the key of that object, or "" for any other file.
func (e Entry) key() string {
	for _, made := range e.Made {
		if at, ok := strings.CutSuffix(made, anyMember); ok {
			return strings.TrimPrefix(at, "/")
		}
	}
	return ""
}

// OwnsMember reports whether we wrote this member of a keyed file's object.
func OwnsMember(last Entry, key, name string, value []byte) bool {
	v, err := hujson.Parse(value)
	return err == nil && slices.Contains(last.Sums, itemSum("/"+key+"/"+name, v))
}

// keyedAt is the key of that object, as wanted or as last written; "" for any other file.
func (s fileState) keyedAt() string {
	if s.want != nil {
		return s.want.Keyed
	}
	return s.last.key()
}

// keyed plans a shared JSON file in which our share is whole members of one
// object, such as MCP servers. A wanted member takes the place of whatever has
// its name, so the caller leaves out the names that the user holds.
func (s fileState) keyed(fragment *hujson.Object, at string) Step {
	wanted := &hujson.Object{}
	var next *Entry
	if fragment != nil {
		wanted = fragment.Members[indexOf(fragment, at)].Value.Value.(*hujson.Object)
		next = &Entry{Kind: JSON, Made: []string{at + anyMember}}
		for _, member := range wanted.Members {
			next.Sums = append(next.Sums, itemSum(pointer(at, member), member.Value))
		}
		next = sorted(next)
	}
	switch {
	case s.isBlank() && s.want == nil:
		return Step{Action: Current}
	case !s.exists:
		return Step{Action: Create, New: s.want.Content, next: next}
	case s.isBlank():
		return Step{Action: Update, New: s.want.Content, next: next}
	}
	doc, err := parseObject(s.content)
	if err != nil {
		return s.keep(Unreadable, err)
	}
	if err := s.mergeKeyed(doc.Value.(*hujson.Object), fragment, wanted, at); err != nil {
		return s.keep(Unreadable, err)
	}
	step := s.save(doc, next)
	if step.Action == Update && s.want == nil && holdsNothing(doc) {
		return Step{Action: Remove}
	}
	return step
}

func (s fileState) mergeKeyed(root, fragment, wanted *hujson.Object, at string) error {
	l := layoutOf(root, s.content)
	i := indexOf(root, at)
	if i < 0 {
		if s.want != nil {
			l.appendMember(root, fragment.Members[indexOf(fragment, at)])
		}
		return nil
	}
	object, ok := root.Members[i].Value.Value.(*hujson.Object)
	if !ok {
		return fmt.Errorf("%s is not an object", at)
	}
	had := len(object.Members)
	for j, member := range slices.Backward(object.Members) {
		place := pointer(at, member)
		sum := itemSum(place, member.Value)
		k := indexOf(wanted, pointer(wholeFile, member))
		replaced := k >= 0 && itemSum(place, wanted.Members[k].Value) != sum
		dropped := k < 0 && s.last != nil && slices.Contains(s.last.Sums, sum)
		if replaced || dropped {
			removeMember(object, j)
		}
	}
	for _, member := range wanted.Members {
		if indexOf(object, pointer(wholeFile, member)) < 0 {
			l.appendMember(object, member)
		}
	}
	if had > 0 && len(object.Members) == 0 && !hasComment(root.Members[i].Value) {
		removeMember(root, i)
	}
	return nil
}

// indexOf finds a member by its pointer from the object.
func indexOf(object *hujson.Object, place string) int {
	return slices.IndexFunc(object.Members, func(member hujson.ObjectMember) bool { return pointer(wholeFile, member) == place })
}

// holdsNothing reports whether a file has no comment and no setting left. "$schema" does not count as a setting.
func holdsNothing(doc hujson.Value) bool {
	isSetting := func(member hujson.ObjectMember) bool { return pointer(wholeFile, member) != "/$schema" }
	return !hasComment(doc) && !slices.ContainsFunc(doc.Value.(*hujson.Object).Members, isSetting)
}
