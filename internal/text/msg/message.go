// Package msg holds messages and errors as values. Each text of the catalogue in
// internal/ui/messages is a generated function here, so a wrong id or argument
// does not compile. Only the entry layer turns a message into a language.
package msg

//go:generate go run ./gen

// ID names a catalogue text, as "area.key".
type ID string

// Arg fills one {{.Name}} of a catalogue text.
type Arg struct{ Name, Value string }

// Message is a catalogue text, filled in.
type Message struct {
	ID    string
	Args  []Arg
	Count int // picks the plural form and fills {{.Count}}
}

// Translator turns a message into the user's language.
type Translator func(Message) string

// Is reports whether the message is that text.
func (m Message) Is(id ID) bool { return m.ID == string(id) }

// N returns the message with its count set.
func (m Message) N(count int) Message {
	m.Count = count
	return m
}

// Arg is the value of one argument; "" when the message has none of that name.
func (m Message) Arg(name string) string {
	for _, arg := range m.Args {
		if arg.Name == name {
			return arg.Value
		}
	}
	return ""
}

// Hint is the advice that goes with a message, a hint a line. Not every message has one.
func (m Message) Hint() Message {
	m.ID += "-hint"
	return m
}

// Help is the help page of a command, or of one of its subcommands. Help texts
// follow the command tree, so a test finds a missing one instead of the compiler.
func Help(command string, subcommands ...string) Message {
	id := command + ".help"
	for _, name := range subcommands {
		id += "-" + name
	}
	return Message{ID: id}
}

// FlagHelp describes a flag of a command or of its subcommands.
func FlagHelp(command, flag string) Message { return Message{ID: command + ".flag-" + flag} }

// Label is a text that an HTML template asks for by name. The template's own test finds a missing one.
func Label(area, name string) Message { return Message{ID: area + ".label-" + name} }
