package backend

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"strings"
	"sync"

	"parecer/internal/backend/keyring"
	"parecer/internal/config"
	"parecer/internal/record"
	"parecer/internal/sys/debug"
	"parecer/internal/text/msg"
)

// minMasked is the length of the shortest key that is masked in replies. A local server accepts any word as
// a key, such as "none", and masking that word would damage the reply.
const minMasked = 8

// credential finds an endpoint's key: in the variable that key_env names, else where "backends add" stored it.
type credential struct {
	account  keyring.Account
	variable string
	withheld string // a variable that the settings name, and that the person has not agreed to send
	required bool   // without a key, no code is sent

	once   sync.Once
	stored string
	err    error
}

func newCredential(name string, base *url.URL, settings config.Backend, service Service) *credential {
	c := &credential{
		account: keyring.Account{Backend: name, Origin: origin(base)}, variable: settings.KeyEnv,
		// A proxy under a service's name may add the key itself.
		required: settings.KeyEnv != "" || service.NeedsKey() && service.isAt(base),
	}
	if settings.KeyEnvWithheld {
		c.variable, c.withheld = "", settings.KeyEnv
	}
	return c
}

// AccountOf names the keyring's account for an endpoint's key. It reports false for any other back end.
func AccountOf(name string, settings config.Backend) (keyring.Account, bool) {
	e, err := newEndpoint(name, settings)
	if err != nil {
		return keyring.Account{}, false
	}
	return e.key.account, true
}

// KeyFromVariable is the key that key_env gives; "" where it gives none.
func KeyFromVariable(variable string) string { return strings.TrimSpace(os.Getenv(variable)) }

// available reports whether there is a key to send, without opening the keyring.
// A file of keys that cannot be read counts as one, so that the request fails with the real reason.
func (c *credential) available() bool {
	if !c.required || KeyFromVariable(cmp.Or(c.variable, c.withheld)) != "" {
		return true
	}
	place, err := keyring.Find(c.account)
	return err != nil || place != keyring.Nowhere
}

// get gives "" for an endpoint that goes without a key.
func (c *credential) get(ctx context.Context) (string, error) {
	if key := KeyFromVariable(c.variable); key != "" {
		debug.Hide(key)
		return key, nil
	}
	// The keyring is asked only once. If it is locked, the user then gets one password prompt, and not one for each reviewer.
	c.once.Do(func() { c.stored, c.err = keyring.Get(ctx, c.account) })
	if locked, ok := errors.AsType[*msg.Error](c.err); ok {
		return "", advised(record.Login, keyringAdvice(locked.Message))
	}
	switch {
	case c.err != nil:
		return "", c.err
	case c.stored != "" || !c.required:
		return c.stored, nil
	case KeyFromVariable(c.withheld) != "":
		return "", advised(record.Login, msg.ConsentVariableWithheld(c.account.Origin, c.withheld))
	case c.variable != "" || c.withheld != "":
		return "", advised(record.Login, msg.ReviewerNoKey(c.account.Backend, cmp.Or(c.variable, c.withheld)))
	}
	return "", advised(record.Login, msg.ReviewerNoStoredKey(c.account.Backend, c.account.Origin))
}

// keyringAdvice rewords a keyring's error so that it also says what to do, since a failure's advice is shown without hints.
func keyringAdvice(m msg.Message) msg.Message {
	if m.Is(msg.BackendsKeysUnreadableID) {
		return msg.ReviewerKeysUnreadable(m.Arg("Path"))
	}
	return msg.ReviewerKeyringLocked()
}

// use makes the credential give this key, which is not stored yet.
func (c *credential) use(key string) {
	debug.Hide(key)
	c.variable = ""
	c.once.Do(func() { c.stored = key })
}

// mask hides the key in a text that came from the service. It knows a stored key only after get.
func (c *credential) mask(text string) string {
	for _, key := range []string{KeyFromVariable(c.variable), c.stored} {
		if len(key) >= minMasked {
			text = strings.ReplaceAll(text, key, "***")
		}
	}
	return text
}

// refused says what to do when the service refuses the key.
func (c *credential) refused() msg.Message {
	switch {
	case KeyFromVariable(c.variable) != "":
		return msg.ReviewerBadKey(c.variable)
	case c.stored != "":
		return msg.ReviewerBadStoredKey(c.account.Backend)
	}
	return msg.ReviewerNoStoredKey(c.account.Backend, c.account.Origin)
}
