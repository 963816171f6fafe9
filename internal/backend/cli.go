package backend

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"parecer/internal/aitool"
	"parecer/internal/record"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// cli is an AI tool's command-line program, run as its tool.toml describes.
type cli struct {
	tool    aitool.Tool
	spec    aitool.Reviewer
	adapter adapter
	user    userSettings
	model   string // passed to the tool; empty leaves the choice to it
	root    string // the real repository; may be empty

	mu      sync.Mutex
	release *aitool.Invocation // what the installed version adds, once it is known
}

func (b *Backend) useTool(t aitool.Tool) error {
	spec, err := t.Reviewer()
	if err != nil {
		return fmt.Errorf("%s: %w", t.ID, err)
	}
	c := &cli{tool: t, spec: spec, model: b.Model, root: b.root}
	c.adapter, err = adapterOf(spec.Format)
	if err != nil {
		return fmt.Errorf("%s: %w", t.ID, err)
	}
	if c.adapter.settings != nil {
		c.user = c.adapter.settings()
	}
	b.Model = cmp.Or(b.Model, c.user.model)
	if spec.NeedsModel {
		c.model = b.Model
	}
	b.via, b.Kind, b.HasTools = c, record.ByTool, true
	b.Family, b.OwnCopy = t.Family, spec.OwnCopy
	b.destination, b.takesSchema = t.Name, spec.SchemaArgs != nil
	if b.Model != "" {
		b.destination += " (" + b.Model + ")"
	}
	b.MaxInput = cmp.Or(b.MaxInput, spec.MaxInput)
	if spec.CutsAt > 0 {
		b.MaxInput = min(b.MaxInput, spec.CutsAt)
	}
	return nil
}

func (c *cli) installed() bool {
	_, ok := aitool.Find(c.tool.Programs...)
	return ok
}

// program finds the tool's executable. It refuses to start a tool that would choose by itself which service gets the code.
func (c *cli) program() (string, error) {
	program, ok := aitool.Find(c.tool.Programs...)
	switch {
	case !ok:
		return "", advised(record.Other, msg.ReviewerMissing(c.tool.Programs[0]))
	case c.spec.NeedsModel && c.model == "":
		return "", advised(record.Other, msg.ReviewerNoModel(c.tool.Backend, c.tool.Name))
	case c.user.providerHidden && c.model == "":
		return "", advised(record.Other, msg.ReviewerProviderHidden())
	}
	return program, nil
}

// version gives the extra arguments and settings that the installed release needs. The tool is asked for its version once.
func (c *cli) version(ctx context.Context, program string) (aitool.Invocation, error) {
	if len(c.spec.Versions) == 0 {
		return aitool.Invocation{}, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.release != nil {
		return *c.release, nil
	}
	result, err := c.query(ctx, program, "--version")
	if err != nil {
		return aitool.Invocation{}, err
	}
	i := slices.IndexFunc(c.spec.Versions, func(v aitool.Version) bool {
		return v.Pattern == nil || v.Pattern.Match(bytes.TrimSpace(result.Stdout))
	})
	if result.Code != 0 || i < 0 {
		return aitool.Invocation{}, &Failure{Class: record.Other, Detail: oneLine(errorOutput(result))}
	}
	c.release = &c.spec.Versions[i].Invocation
	return *c.release, nil
}

// query runs one of the tool's informational commands, away from any project.
func (c *cli) query(ctx context.Context, program string, args ...string) (proc.Result, error) {
	var s startFolder
	defer s.undo()
	dir, err := s.tempFolder()
	if err != nil {
		return proc.Result{}, err
	}
	return proc.Run(ctx, proc.Cmd{Path: program, Args: args, Dir: dir, Env: environment(Request{}, dir), MaxOutput: MaxReply})
}

func (c *cli) check(ctx context.Context) error {
	program, err := c.program()
	if err != nil {
		return err
	}
	release, err := c.version(ctx, program)
	if err != nil {
		return err
	}
	check := c.spec.Check
	if release.Check.Args != nil {
		check = release.Check
	}
	if check.Args == nil || c.user.ownKey {
		return nil
	}
	result, err := c.query(ctx, program, check.Args...)
	model, _, _ := strings.Cut(c.model, "#") // what follows "#" picks a variant, which the list leaves out
	switch {
	case err != nil:
		return err
	case result.Code != 0:
		return c.advise(&Failure{Class: record.Login})
	case check.ListsModel && !slices.Contains(strings.Fields(string(result.Stdout)), model):
		return advised(record.Login, c.unknownModel())
	}
	return nil
}

func (c *cli) ask(ctx context.Context, r Request) (Reply, error) {
	program, err := c.program()
	if err != nil {
		return Reply{}, err
	}
	if err := checkNetwork(); err != nil {
		return Reply{}, err
	}
	if c.spec.CutsAt > 0 && len(r.Prompt) > c.spec.CutsAt {
		return Reply{}, advised(record.TooLarge, msg.ReviewerWouldCut(c.spec.CutsAt, c.tool.Name))
	}
	release, err := c.version(ctx, program)
	if err != nil {
		return Reply{}, err
	}
	start := &startFolder{dir: r.Dir}
	defer start.undo()
	cmd, err := c.prepare(start, r, release)
	if err != nil {
		return Reply{}, err
	}
	cmd.Path = program

	reply, failure := c.runOnce(ctx, cmd, r)
	for try := 1; try < maxTries && c.failedToStart(failure); try++ {
		reply, failure = c.runOnce(ctx, cmd, r)
	}
	r.spent.Requests++ // a run counts as one request, however many the tool sends
	if failure != nil {
		return Reply{}, c.advise(failure)
	}
	if toolCountShowsCut(r.Prompt, reply.InputTokens) {
		return Reply{}, promptCut(r.Prompt, reply)
	}
	return reply, nil
}

// failedToStart reports whether the tool failed while starting, before it sent any request, in a way that another try cures.
func (c *cli) failedToStart(failure *Failure) bool {
	return failure != nil && c.spec.Restart != nil && c.spec.Restart.MatchString(failure.Detail)
}

func (c *cli) input(r Request) string {
	prompt := r.Prompt
	if c.spec.Outside {
		prompt = "The reviewed files are in " + r.Dir + ". Read and search them by absolute path.\n\n" + prompt
	}
	if c.adapter.encode != nil {
		return c.adapter.encode(prompt)
	}
	return prompt
}

// advise completes a failure's advice with this tool's name and login command, which a tool.toml's message id cannot carry.
func (c *cli) advise(f *Failure) *Failure {
	switch {
	case f.Advice.Is(msg.ReviewerFreeTierID):
		f.Advice = msg.ReviewerFreeTier(c.spec.Login, c.tool.Backend, c.tool.Name)
	case f.Advice.Is(msg.ReviewerUnknownModelID):
		f.Advice = c.unknownModel()
	case f.Class == record.Login && f.Advice.ID == "":
		f.Advice = msg.ReviewerLogin(c.spec.Login)
	}
	return f
}

func (c *cli) unknownModel() msg.Message {
	return msg.ReviewerUnknownModel(c.spec.Login, c.model, c.tool.Backend, c.tool.Name)
}
