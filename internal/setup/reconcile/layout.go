package reconcile

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tailscale/hujson"
)

// This file adds and removes JSON members and items so that a removal undoes
// an addition byte for byte, whatever the comments, commas and indentation.

const space = " \t\r\n"

// layout is how the user's file is written.
type layout struct{ eol, unit string }

func layoutOf(root *hujson.Object, file []byte) layout {
	l := layout{eol: string(withLineEnds([]byte("\n"), file)), unit: "  "}
	if len(root.Members) > 0 {
		if indent, _ := indentOf(root.Members[0].Name.BeforeExtra); indent != "" {
			l.unit = indent
		}
	}
	return l
}

// indentOf gives the indentation that ends a gap, if the gap breaks the line.
func indentOf(gap hujson.Extra) (indent string, broken bool) {
	blank := gap[len(bytes.TrimRight(gap, space)):]
	i := bytes.LastIndexByte(blank, '\n')
	return string(blank[i+1:]), i >= 0
}

// slot is a member or an item: the gap before it, and the gap before its
// comma, which on the last one is nil unless the comma is there.
type slot struct{ before, after *hujson.Extra }

func memberSlots(object *hujson.Object) []slot {
	slots := make([]slot, len(object.Members))
	for i := range slots {
		slots[i] = slot{&object.Members[i].Name.BeforeExtra, &object.Members[i].Value.AfterExtra}
	}
	return slots
}

func itemSlots(list *hujson.Array) []slot {
	slots := make([]slot, len(list.Elements))
	for i := range slots {
		slots[i] = slot{&list.Elements[i].BeforeExtra, &list.Elements[i].AfterExtra}
	}
	return slots
}

func (l layout) appendMember(object *hujson.Object, member hujson.ObjectMember) {
	value := l.place(member.Value, memberSlots(object), &object.AfterExtra)
	name := hujson.Value{BeforeExtra: value.BeforeExtra, Value: member.Name.Value}
	value.BeforeExtra = hujson.Extra(" ")
	object.Members = append(object.Members, hujson.ObjectMember{Name: name, Value: value})
}

func (l layout) appendItem(list *hujson.Array, item hujson.Value) {
	list.Elements = append(list.Elements, l.place(item, itemSlots(list), &list.AfterExtra))
}

// place lays out a new last value like its siblings. Comments in the closing
// gap move ahead of it, so they stay beside what they describe.
func (l layout) place(v hujson.Value, siblings []slot, closing *hujson.Extra) hujson.Value {
	comments := bytes.TrimRight(*closing, space)
	indent, broken := indentOf(*closing)
	indent += l.unit
	*closing = (*closing)[len(comments):]

	var placed hujson.Value
	gap := ""
	if n := len(siblings); n > 0 {
		gap = " "
		if own, ok := indentOf(*siblings[n-1].before); ok {
			indent, broken = own, true
		}
		if *siblings[n-1].after != nil {
			placed.AfterExtra = hujson.Extra{}
		}
	}
	text := compact(v)
	var pretty bytes.Buffer
	if broken && json.Indent(&pretty, text, indent, l.unit) == nil {
		gap, text = l.eol+indent, bytes.ReplaceAll(pretty.Bytes(), []byte("\n"), []byte(l.eol))
	}
	placed.BeforeExtra, placed.Value = slices.Concat(comments, []byte(gap)), v.Value
	if parsed, err := hujson.Parse(text); err == nil {
		placed.Value = parsed.Value
	}
	return placed
}

func removeMember(object *hujson.Object, i int) {
	keepCommentsOf(memberSlots(object), i, &object.AfterExtra)
	object.Members = slices.Delete(object.Members, i, i+1)
}

func removeItem(list *hujson.Array, i int) {
	keepCommentsOf(itemSlots(list), i, &list.AfterExtra)
	list.Elements = slices.Delete(list.Elements, i, i+1)
}

// keepCommentsOf moves the comments that stand before slot i to whatever follows it, so that removing the slot keeps them.
func keepCommentsOf(slots []slot, i int, closing *hujson.Extra) {
	gone, following := slots[i], closing
	if i+1 < len(slots) {
		following = slots[i+1].before
	}
	kept := bytes.TrimRight(*gone.before, space)
	if _, err := hujson.Parse(slices.Concat(kept, *following, []byte("0"))); err != nil {
		kept = *gone.before // a line comment needs its line end
	}
	if i > 0 && i+1 == len(slots) {
		previous := slots[i-1].after
		if *gone.after == nil {
			kept, *previous = slices.Concat(*previous, kept), nil
		} else if *previous == nil {
			*previous = hujson.Extra{}
		}
	}
	*following = slices.Concat(kept, *following)
}

func compact(v hujson.Value) []byte {
	v = v.Clone()
	v.Minimize()
	return v.Pack()
}

func hasComment(v hujson.Value) bool {
	blank := func(r rune) rune {
		if bytes.ContainsRune([]byte(space+","), r) {
			return -1
		}
		return r
	}
	return !bytes.Equal(bytes.Map(blank, v.Pack()), bytes.Map(blank, compact(v)))
}
