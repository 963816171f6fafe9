package connect

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"parecer/internal/backend"
	"parecer/internal/backend/keyring"
	"parecer/internal/record"
	"parecer/internal/text/msg"
)

const (
	// MaxKey is the size limit of a key, in bytes. Windows' Credential Manager takes little more.
	MaxKey = 2048

	listTimeout = 30 * time.Second
	maxNamed    = 12 // models in one message
)

// CleanKey trims the blanks and quotes around a pasted key, and refuses what cannot be a key.
func CleanKey(text string) (string, error) {
	key := strings.Trim(strings.TrimSpace(text), `"'`)
	odd := func(r rune) bool { return r > unicode.MaxASCII || r == ' ' || !unicode.IsPrint(r) }
	switch {
	case key == "":
		return "", msg.Usage(msg.BackendsEmptyKey())
	case len(key) > MaxKey || strings.ContainsFunc(key, odd):
		return "", msg.Usage(msg.BackendsNotAKey(MaxKey))
	}
	return key, nil
}

// checkService makes sure that the service accepts the key, asking for one where needed, and then settles on a model.
func (a *addition) checkService(ctx context.Context) error {
	base, _ := backend.ParseAddress(a.settings.BaseURL)
	service, known := backend.ServiceOf(a.Name, base)
	// An unknown server on this machine is likely to share one context among its requests, as the known ones do.
	if !known && a.settings.Parallel == 0 && a.known().BaseURL == "" && backend.IsLoopback(base) {
		a.settings.Parallel = 1
	}
	question := msg.BackendsAskAnyKey(base.Host)
	if service.NeedsKey() {
		question = msg.BackendsAskKey(base.Host, service.KeyPage)
	}
	hasKey, err := a.hasKey()
	if err != nil {
		return err
	}
	if service.NeedsKey() && !hasKey {
		if !a.user.CanAnswer() {
			return msg.Usage(msg.BackendsNeedsKey(a.Name, service.KeyPage))
		}
		if err := a.askKey(ctx, question); err != nil {
			return err
		}
	}
	listing, failure := a.listModels(ctx, base.Host)
	// The stored key has expired, or an unknown service turns out to want one.
	if refusesKey(failure) && a.Key == "" && a.user.CanAnswer() {
		a.user.Note(msg.BackendsWantsKey(base.Host))
		if err := a.askKey(ctx, question); err != nil {
			return err
		}
		listing, failure = a.listModels(ctx, base.Host)
	}
	if failure != nil {
		return a.explain(failure, base.Host)
	}
	return a.chooseModel(ctx, listing, known, base.Host)
}

func (a *addition) hasKey() (bool, error) {
	if a.Key != "" || backend.KeyFromVariable(a.settings.KeyEnv) != "" {
		return true, nil
	}
	account, _ := backend.AccountOf(a.Name, a.settings)
	place, err := keyring.Find(account)
	return place != keyring.Nowhere, err
}

func (a *addition) askKey(ctx context.Context, question msg.Message) error {
	text, err := a.user.AskKey(ctx, question)
	if err != nil {
		return err
	}
	a.Key, err = CleanKey(text)
	return err
}

func (a *addition) listModels(ctx context.Context, host string) (backend.Listing, *backend.Failure) {
	a.user.Note(msg.BackendsChecking(host))
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	return backend.ListModels(ctx, a.Name, a.settings, a.Key)
}

func refusesKey(failure *backend.Failure) bool {
	return failure != nil && failure.Class == record.Login && !failure.Advice.Is(msg.ReviewerKeyringLockedID)
}

func (a *addition) explain(failure *backend.Failure, host string) error {
	said := msg.BackendsUnreachable(host)
	switch {
	case failure.Advice.Is(msg.ReviewerKeyringLockedID):
		said = msg.BackendsKeyringLocked()
	case failure.Class == record.Login && a.Key != "":
		said = msg.BackendsKeyRefused(host)
	case failure.Class == record.Login:
		said = msg.BackendsNoGoodKey(host)
	}
	err := msg.Fail(failure.Class.Exit(), said)
	if failure.Detail != "" {
		return err.Because(errors.New(failure.Detail))
	}
	return err
}

// chooseModel keeps the model that was given. Otherwise it asks the person, or with nobody to ask, keeps the earlier model
// or takes the first on offer.
func (a *addition) chooseModel(ctx context.Context, listing backend.Listing, knownService bool, host string) error {
	offered, earlier := listing.Offered(), a.settings.Model
	keeps := earlier != "" && !listing.Lacks(earlier)
	switch {
	case a.Model != "" && listing.Lacks(a.Model):
		// This is only a warning, since a service may answer to names that it does not list.
		a.user.Warn(msg.BackendsUnlisted(host, a.Model, FirstFew(offered), a.Name))
		return nil
	case (a.Model != "" || keeps) && listing.Empty():
		a.user.Warn(msg.BackendsUnchecked(host))
		return nil
	case a.Model != "", keeps && (len(offered) == 0 || !a.user.CanAnswer()):
		return nil
	case len(offered) == 0:
		return msg.Usage(msg.BackendsNoModels(host, a.Name))
	case a.user.CanAnswer():
		if keeps {
			offered = withFirst(earlier, offered)
		}
		var err error
		a.settings.Model, err = a.user.AskModel(ctx, offered, a.labels(listing, offered))
		return err
	case !knownService && len(offered) > 1:
		// We do not pick among an unknown service's models, since any of them may cost money.
		return msg.Usage(msg.BackendsWhichModel(host, FirstFew(offered)))
	}
	a.settings.Model, a.offered = offered[0], a.labels(listing, offered)
	return nil
}

// labels names each model with its free quota, where that differs from model to model.
func (a *addition) labels(listing backend.Listing, models []string) []string {
	labels := slices.Clone(models)
	for i, model := range models {
		if quota, known := listing.Quota(model); known {
			labels[i] = a.user.Text(quota)
		}
	}
	return labels
}

// FirstFew names the first few models of a list that may have hundreds.
func FirstFew(models []string) string {
	if len(models) > maxNamed {
		models = append(slices.Clone(models[:maxNamed]), "...")
	}
	return strings.Join(models, ", ")
}
