package connect

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/backend"
	"parecer/internal/backend/consent"
	"parecer/internal/backend/keyring"
	"parecer/internal/config"
	"parecer/internal/sys/debug"
	"parecer/internal/text/msg"
)

// Request is what the user said about a back end. What it leaves out is taken from the settings, the service or the user.
type Request struct {
	Name, BaseURL, Model string
	Key                  string
	Shared               bool // into config.toml, for the whole team
}

// User is the person who adds a back end. They are asked questions only if CanAnswer is true.
type User interface {
	Text(msg.Message) string
	Note(msg.Message)
	Warn(msg.Message)
	// Agree tells the person that a variable will be sent to an address, and records that it may be.
	Agree(consent.Pair) error
	CanAnswer() bool
	AskKey(ctx context.Context, question msg.Message) (string, error)
	// AskModel offers the models, the usual one first, each under its label.
	AskModel(ctx context.Context, models, labels []string) (string, error)
}

// Added is what an addition did.
type Added struct {
	Backend  *backend.Backend
	Offered  []string // the labels of the service's models, where parecer picked one of them
	KeyPlace keyring.Place
	Changed  []string // paths
}

// addition is the state of one call of Add.
type addition struct {
	Request
	project Project
	user    User
	files   files

	settings config.Backend // as they will apply
	offered  []string
}

// Add checks a back end without spending quota, stores its key and puts it first. After an error in that check, nothing has changed.
func Add(ctx context.Context, p Project, r Request, user User) (Added, error) {
	a := &addition{Request: r, project: p, user: user}
	var err error
	a.files, err = openFiles(p)
	if err != nil {
		return Added{}, err
	}
	if err := a.resolve(); err != nil {
		return Added{}, err
	}
	if pair, ok := consent.PairOf(a.settings); ok && p.exists() {
		if err := user.Agree(pair); err != nil {
			return Added{}, err
		}
	}
	if a.settings.BaseURL != "" {
		if err := a.checkService(ctx); err != nil {
			return Added{}, err
		}
	}
	b, err := backend.New(a.Name, a.settings, p.Root)
	if err != nil {
		return Added{}, err
	}
	// The questions may have taken minutes, so the files are read again, under the lock.
	unlock, err := config.LockUserFile(ctx, config.UserBackends)
	if err != nil {
		return Added{}, err
	}
	defer unlock()
	if a.files, err = openFiles(p); err != nil {
		return Added{}, err
	}
	if err := a.edit(); err != nil {
		return Added{}, err
	}
	// The key goes first: a keyring may refuse it, and settings without their key would not work.
	place, err := a.storeKey(ctx)
	if err != nil {
		return Added{}, err
	}
	changed, err := a.files.save()
	return Added{b, a.offered, place, changed}, err
}

// CheckName refuses a name that a table of the settings cannot have without quotes.
func CheckName(name string) error {
	if !regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,39}$`).MatchString(name) {
		return msg.Usage(msg.BackendsBadName(name))
	}
	return nil
}

// resolve works out how the model is reached. In order of preference, that is the address of --base-url,
// what the settings already say of this name, a known service's address, or an AI tool's program.
func (a *addition) resolve() error {
	if a.Model != "" && !backend.IsModelName(a.Model) {
		return msg.Usage(msg.BackendsBadModel(a.Model))
	}
	a.settings = config.Backend{BaseURL: strings.TrimRight(a.BaseURL, "/"), Model: a.Model}.Over(a.known())
	_, isTool := aitool.OfBackend(a.Name)
	isProgram := isTool || a.settings.Command != nil
	if !isProgram {
		service, _ := backend.ServiceNamed(a.Name)
		a.settings.BaseURL = cmp.Or(a.settings.BaseURL, service.BaseURL)
	}
	inProject := a.project.Config.Backends[a.Name]
	switch {
	case a.settings.BaseURL != "":
		if a.BaseURL == "" && inProject.BaseURL != "" && inProject.BaseURL != a.settings.BaseURL {
			a.user.Note(msg.ConsentOtherAddress(debug.Scrub(inProject.BaseURL), a.Name))
		}
		return a.checkAddress()
	case !isProgram && inProject.Withheld:
		return msg.Person(msg.ConsentNeedsInit())
	case !isProgram:
		return msg.Usage(msg.BackendsUnknownService(ServiceNames(), a.Name))
	case a.Key != "":
		return msg.Usage(msg.BackendsTakesNoKey(a.Name))
	}
	return nil
}

// known is what the settings already say of this name. The project's table counts only once init has run in the clone.
// It is also ignored where it puts a known service at an address that the person never gave, which would get their key.
func (a *addition) known() config.Backend {
	own := a.files.user.Tables[a.Name]
	table, inProject := a.project.Config.Backends[a.Name]
	if !inProject || a.project.Config.Uninitialised {
		return own
	}
	service, isService := backend.ServiceNamed(a.Name)
	address := strings.TrimRight(table.BaseURL, "/")
	chosen := []string{service.BaseURL, own.BaseURL, strings.TrimRight(a.BaseURL, "/")}
	if isService && service.NeedsKey() && (table.Command != nil || address != "" && !slices.Contains(chosen, address)) {
		return own
	}
	return table
}

func (a *addition) checkAddress() error {
	base, ok := backend.ParseAddress(a.settings.BaseURL)
	if !ok {
		return msg.Usage(msg.BackendsBadAddress())
	}
	// The address is written into the settings, which may be committed.
	if a.BaseURL != "" && (base.User != nil || strings.Contains(strings.ToLower(base.RawQuery), "key=")) {
		return msg.Usage(msg.BackendsKeyInAddress())
	}
	return nil
}

// ServiceNames lists the known services, for a message.
func ServiceNames() string {
	var names []string
	for _, service := range backend.Services() {
		names = append(names, service.Name)
	}
	return strings.Join(names, ", ")
}

// edit puts the back end first in each file that should have it, in memory.
func (a *addition) edit() error {
	// A command belongs to its project, so it is left out of the user's own list of back ends.
	if a.settings.Command == nil {
		if err := a.put(a.files.user, a.files.user.Tables[a.Name], a.files.user.Order); err != nil {
			return err
		}
	}
	local, shared := a.files.local, a.files.shared
	switch {
	case !a.project.exists():
		return nil
	case !a.Shared:
		return a.put(local, local.Tables[a.Name].Over(shared.Tables[a.Name]), local.Order)
	}
	// CI has no keyring, so the team's settings name a variable too.
	a.settings.KeyEnv = cmp.Or(a.settings.KeyEnv, backend.UsualVariable(a.settings.BaseURL))
	if err := a.put(shared, shared.Tables[a.Name], shared.Order); err != nil {
		return err
	}
	// The user's own settings outrank the team's, and would hide what was just asked for.
	order := []string{a.Name}
	if local.Orders {
		order = local.Order
	}
	return a.put(local, local.Tables[a.Name].Over(a.settings), order)
}

// put writes the back end into one file. table and order are what applies there already. Only the values
// that differ from them are written, so that a person's own file goes on following the team's in all others.
func (a *addition) put(f *file, table config.Backend, order []string) error {
	if first := withFirst(a.Name, order); !slices.Equal(first, order) {
		if err := f.SetOrder(first); err != nil {
			return err
		}
	}
	return f.SetTable(a.Name, config.Backend{
		BaseURL:  changed(table.BaseURL, a.settings.BaseURL),
		Model:    changed(table.Model, a.settings.Model),
		KeyEnv:   changed(table.KeyEnv, a.settings.KeyEnv),
		Parallel: changed(table.Parallel, a.settings.Parallel),
	})
}

// changed gives the new value if it differs from the old one, and otherwise the zero value, which SetTable does not write.
func changed[T comparable](was, now T) T {
	var none T
	if was == now {
		return none
	}
	return now
}

func (a *addition) storeKey(ctx context.Context) (keyring.Place, error) {
	if a.Key == "" {
		return keyring.Nowhere, nil
	}
	if backend.KeyFromVariable(a.settings.KeyEnv) != "" {
		a.user.Warn(msg.BackendsVariableWins(a.settings.KeyEnv))
	}
	account, _ := backend.AccountOf(a.Name, a.settings)
	return keyring.Set(ctx, account, a.Key)
}
