package review

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"parecer/internal/backend"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/review/prompt"
	"parecer/internal/review/reply"
	"parecer/internal/text/msg"
)

// question is one prompt for one reviewer: about the whole change, or about one part of a large one.
type question struct {
	Role       string
	TextDigest string // of the reviewer's text
	Key        string // what its reply is kept under
	Prompt     string

	shorter   string // the prompt without its related code
	lookUps   int    // the most further requests
	restating bool   // it asks for a reply to be restated, and not for a review
}

// model is whoever answers a prompt: a back end, or a person who relays it and answers errLater until then.
// With a *backend.Failure, the reply's text is what the model had said before it failed.
type model struct {
	name string
	ask  func(ctx context.Context, q question) (record.Reply, error)
}

// acceptor decides what becomes of each reply. Every reply goes through it, whoever gave it:
//
//	in the contract, or with a row that blocks   it is the reviewer's verdict
//	empty, or "cannot-review"                    no verdict from this model; the caller asks the next
//	anything else                                it waits until a model has restated it, and nobody is asked afresh
//
// The findings of a reply that is no verdict are kept too, and join the round as leftovers.
type acceptor struct {
	kept    *keptReplies
	blockOn record.Severity
	// readFindings reads a round's replies into its findings, and carries over the rejections that they repeat.
	readFindings func(*record.Round) error
	once         bool // make one call for each question, and never ask to restate
}

func (b Brief) acceptor(ctx context.Context) *acceptor {
	var one sync.Mutex // the reviewers work in parallel, and a State is not safe to share
	return &acceptor{kept: b.keptReplies(), blockOn: b.Config.Gate.BlockOn, once: b.oneCall, readFindings: func(round *record.Round) error {
		one.Lock()
		defer one.Unlock()
		return b.readFindings(ctx, round, b.state)
	}}
}

// accept gives the verdict on a question: the one that is kept, or else that of models[0].
// The other models are only ever asked to restate.
func (a *acceptor) accept(ctx context.Context, q question, models []model) (record.Reply, error) {
	said, found := a.kept.get(q.Key)
	if !found {
		var err error
		said, err = models[0].ask(ctx, q)
		said.TextDigest = q.TextDigest
		if err != nil {
			return record.Reply{}, cmp.Or(a.keepFragment(ctx, said, err, models[0]), err)
		}
	}
	return a.take(ctx, q.Key, said, models)
}

// take applies the rules to one whole reply.
func (a *acceptor) take(ctx context.Context, key string, said record.Reply, models []model) (record.Reply, error) {
	if a.needsRestating(said) && !a.once {
		// It is written down first, so that even a killed run cannot replace it with a fresh opinion.
		if err := a.kept.keepUnread(key, said); err != nil {
			return record.Reply{}, err
		}
		var err error
		if said, err = a.restate(ctx, key, said, models); err != nil {
			return record.Reply{}, err
		}
	}
	if a.isVerdict(said) {
		return said, a.kept.keep(key, said)
	}
	if err := a.kept.keepLeftover(said); err != nil {
		return record.Reply{}, err
	}
	a.kept.forget(key)
	return record.Reply{}, &backend.Failure{Class: record.Unreadable, Advice: msg.ReviewUnreadable()}
}

// waiting lists the keys of the kept replies that wait to be restated, of the reviewers that mine picks.
func (a *acceptor) waiting(mine func(role string) bool) []string {
	var keys []string
	for key, said := range a.kept.all() {
		if mine(said.Role) && !isLeftover(key) && a.needsRestating(said) {
			keys = append(keys, key)
		}
	}
	return keys
}

// restateWaiting has those replies restated. No question may be put to their reviewers until it has succeeded.
func (a *acceptor) restateWaiting(ctx context.Context, mine func(role string) bool, models []model) error {
	for _, key := range a.waiting(mine) {
		said, _ := a.kept.get(key)
		// A reply that turns out to judge nothing only leaves its question open.
		if _, err := a.take(ctx, key, said, models); err != nil && !isUnreadable(err) {
			return err
		}
	}
	return nil
}

// notRestated is the error for a reply that no model could restate.
type notRestated struct {
	key      string
	reply    record.Reply
	failures []failedCall
}

func (e *notRestated) Error() string { return "the reply of " + e.reply.Role + " was not restated" }

// restate asks each model once, in turn, to put a reply into the contract.
func (a *acceptor) restate(ctx context.Context, key string, said record.Reply, models []model) (record.Reply, error) {
	stuck := &notRestated{key: key, reply: said}
	for _, m := range models {
		restatement, err := m.ask(ctx, question{Prompt: restatePrompt(said), restating: true})
		restated := withRestatement(said, restatement)
		// One that was cut off counts only for a blocking finding that it got to.
		if a.blocks(restated) || err == nil && !a.needsRestating(restated) {
			return restated, nil
		}
		failure := &backend.Failure{Class: record.Unreadable, Advice: msg.ReviewNotRestated()}
		if err != nil && (!errors.As(err, &failure) || ctx.Err() != nil) {
			return said, err
		}
		stuck.failures = append(stuck.failures, failedCall{role: said.Role, backend: m.name, installed: true, failure: failure})
	}
	return said, stuck
}

// withRestatement joins a reply and its restatement into one reply that has both texts.
func withRestatement(said, restatement record.Reply) record.Reply {
	original := said.Text
	if said.Original != nil {
		original = said.Original.Text
	}
	said.Text, said.Original = restatement.Text, &record.Original{Text: original, RewrittenBy: restatement.Backend}
	said.Seconds += restatement.Seconds
	said.InputTokens += restatement.InputTokens
	said.OutputTokens += restatement.OutputTokens
	said.PathCut, said.Masked = said.PathCut || restatement.PathCut, said.Masked || restatement.Masked
	return said
}

// keepFragment keeps the findings of a reply that was cut off. Half a review is no verdict, but what it found is not lost.
func (a *acceptor) keepFragment(ctx context.Context, fragment record.Reply, why error, author model) error {
	if isUnreadable(why) && a.needsRestating(fragment) && !a.once {
		// If this fails too, the rows that the fragment has are all that can be kept.
		fragment, _ = a.restate(ctx, "", fragment, []model{author})
	}
	return a.kept.keepLeftover(fragment)
}

func (a *acceptor) isVerdict(said record.Reply) bool {
	return verdict.ReadReply(said).Form == reply.Verdict || a.blocks(said)
}

func (a *acceptor) needsRestating(said record.Reply) bool {
	return verdict.ReadReply(said).Form == reply.Prose && !a.blocks(said)
}

// blocks reports whether the reply alone would fail the round.
func (a *acceptor) blocks(said record.Reply) bool {
	alone := record.Round{Replies: []record.Reply{said}}
	// Where that cannot be told, the answer is no: prose is then restated, and cannot pass as it is.
	return len(verdict.ReadReply(said).Findings) > 0 && a.readFindings(&alone) == nil && len(verdict.Judge(alone, a.blockOn).Blocking()) > 0
}

func isUnreadable(err error) bool {
	failure, theirs := errors.AsType[*backend.Failure](err)
	return theirs && failure.Class == record.Unreadable
}

// restatePrompt asks for a reply to be put into the contract. It does not show the change, so nobody can review it again.
func restatePrompt(said record.Reply) string {
	text := said.Text
	if said.Original != nil {
		text = said.Original.Text
	}
	words, _ := reply.OwnWords(text)
	return prompt.Join(prompt.Fence("the reply", words), reply.Restate)
}
