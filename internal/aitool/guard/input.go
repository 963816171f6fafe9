package guard

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"
	"strings"

	"parecer/internal/text/msg"
)

// MaxInput is the size limit of a hook's input, in bytes.
const MaxInput = 32 << 20

// object is a JSON object whose members are decoded only when they are asked for.
type object map[string]json.RawMessage

// Parse reads the JSON that an AI tool gives its pre-tool hook, in the first of the dialects that fits.
func Parse(data []byte, dialects iter.Seq[Dialect]) (Call, error) {
	if len(data) > MaxInput {
		return Call{}, deny(msg.GuardLongInput(MaxInput >> 20))
	}
	var in object
	// Cursor on Windows may send two byte order marks.
	if err := json.Unmarshal(bytes.TrimLeft(data, "\ufeff"), &in); err != nil {
		return Call{}, deny(msg.GuardBadInput()).Because(err)
	}
	call, args := in.call(dialects)
	if call.Tool == "" {
		return Call{}, deny(msg.GuardBadInput())
	}
	call.Dir = join(slashed(in.text("cwd")), cmp.Or(args.Cwd, args.Workdir))
	switch call.Kind {
	case Shell, PowerShell:
		call.Command = cmp.Or(args.Command, args.CommandLine)
		if call.Command == "" {
			call.Kind = Other // its command is under a name that we do not know
		}
	case Write:
		call.Edits = args.edits()
	default:
	}
	return call, nil
}

// call finds the tool, its arguments, the role and the kind of call. Each is looked up on its own, since
// VS Code uses the keys of one dialect with the tool names of another.
func (in object) call(dialects iter.Seq[Dialect]) (call Call, args arguments) {
	for d := range dialects {
		if tool := in.text(d.Input.Tool); tool != "" {
			call.Tool, args = tool, parseArguments(string(in.member(d.Input.Args)))
			break
		}
		if command := in.text(d.Input.Command); command != "" {
			return Call{Tool: "Shell", Kind: Shell, Role: in.text(d.Input.Role)}, arguments{Command: command}
		}
	}
	for d := range dialects {
		// A missing role means that no role is calling only in a dialect that fits the input and has a key for the role.
		if d.Input.Role != "" && in.text(d.Input.Tool) != "" {
			call.Role = in.text(d.Input.Role)
			break
		}
	}
	for d := range dialects {
		call.Kind = d.kindOf(call.Tool)
		if call.Kind != Other {
			break
		}
	}
	return call, args
}

// member is nil where there is no such key.
func (in object) member(key string) json.RawMessage {
	first, rest, nested := strings.Cut(key, ".")
	if !nested {
		return in[key]
	}
	var inner object
	_ = json.Unmarshal(in[first], &inner) // what is no object has no members
	return inner.member(rest)
}

// text is "" for anything but a string.
func (in object) text(key string) (text string) {
	if key != "" {
		_ = json.Unmarshal(in.member(key), &text)
	}
	return text
}
