package aitool

import "regexp"

// Reviewer says how to run a tool as a back end: unattended, and able to read but not to write.
// Arguments and variables may hold {model}, {copy} (the reviewed files) and
// {here} (the folder where the tool starts).
type Reviewer struct {
	Invocation
	Versions []Version // the first that matches adds to the invocation

	Format     string   // of its output: "text", or a dialect that package backend knows
	MaxInput   int      `toml:"max_input"`
	CutsAt     int      `toml:"cuts_at"` // the prompt size past which it silently drops the rest
	ModelArgs  []string `toml:"model_args"`
	SchemaArgs []string `toml:"schema_args"` // ask for a reply of the JSON Schema {schema}, which is also in the file {schema_file}
	NeedsModel bool     `toml:"needs_model"`
	Login      string   // the command that a person runs to log in
	Unset      []string // variables that would let it do more, and are taken out of its environment

	Outside bool     // start it in an empty folder, not in the copy
	OwnCopy bool     `toml:"own_copy"` // it may be able to write
	Hide    []string // names in its own copy that would configure it

	Failures    []Symptom      // tried before the patterns common to all providers
	RetryNotice *regexp.Regexp `toml:"retry_notice"`     // a stderr line whose group 1 is an error that it will retry
	Patience    float64        `toml:"patience_seconds"` // how long it may stay silent after a rate limit; zero is no limit
	Restart     *regexp.Regexp // a failure to start that another try cures
}

// Invocation is a command line with its environment and its files.
type Invocation struct {
	Args  []string
	Env   map[string]string // a JSON object is laid over the one that the variable already holds
	Files map[string]string // written in the folder where it starts
	Check Check
}

// Version is what one range of a tool's releases needs.
type Version struct {
	Invocation
	Pattern *regexp.Regexp // for the output of --version; absent matches all
}

// Check is a command that tests the login without spending quota.
type Check struct {
	Args       []string
	ListsModel bool `toml:"lists_model"` // its output must name the model
}

// Symptom maps an error's text to a failure class.
type Symptom struct {
	Pattern *regexp.Regexp
	Class   string
	Advice  string // a message id
}

// Reviewer reads the [reviewer] table of the tool's description.
func (t Tool) Reviewer() (Reviewer, error) {
	var file struct{ Reviewer Reviewer }
	err := decode(t.reviewer, &file)
	return file.Reviewer, err
}
