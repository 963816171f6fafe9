package backend

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"parecer/internal/config"
)

// Service is an endpoint that parecer knows by name. Its limits are those of its free plan.
type Service struct {
	Name    string
	BaseURL string
	KeyPage string // where a key is made; empty for a server on the user's machine, which needs none

	keyCheck   string   // a path that refuses a wrong key, where the list of models is public
	ownModels  string   // a path that lists only the models that the account's settings allow
	freeOnly   bool     // its list mixes free models with paid ones
	cutsMiddle bool     // it shortens a long prompt unless told not to
	prefers    []string // parts of model names, in the order in which they are offered
	maxInput   int

	limits       limits
	modelLimits  []modelLimits  // the first that matches replaces limits
	dayZone      *time.Location // where its day starts at midnight; nil for the user's own zone
	quotaByModel bool           // each model has a day's requests of its own
}

// modelLimits are the limits of the models whose names have some part.
type modelLimits struct {
	part string
	limits
}

// localBudget fits a context of 16,384 tokens, in bytes.
const localBudget = 48_000

// Services lists the known services.
func Services() []Service {
	return []Service{
		{
			Name: "openrouter", BaseURL: "https://openrouter.ai/api/v1", KeyPage: "https://openrouter.ai/keys",
			keyCheck: "key", ownModels: "models/user", freeOnly: true, cutsMiddle: true, prefers: []string{"openrouter/free"},
			limits: limits{requests: 20}, modelLimits: []modelLimits{{"free", limits{requests: 20, daily: 50}}}, dayZone: time.UTC,
		},
		{
			Name: "gemini", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai", KeyPage: "https://aistudio.google.com/apikey",
			prefers: []string{"flash-latest", "flash-lite-latest", "flash"}, // the larger models may have no free quota
			limits:  limits{requests: 5}, dayZone: time.FixedZone("Pacific", -8*60*60), quotaByModel: true,
			modelLimits: []modelLimits{{"flash-lite", limits{requests: 15, daily: 500}}, {"flash", limits{requests: 5, daily: 20}}},
		},
		{
			Name: "groq", BaseURL: "https://api.groq.com/openai/v1", KeyPage: "https://console.groq.com/keys",
			prefers: []string{"gpt-oss-120b", "gpt-oss"}, maxInput: 18_000,
			// Given no limit, it is reported to stop a reasoning model at 2,048 tokens.
			limits: limits{requests: 30, tokens: 6000, output: 3072}, quotaByModel: true,
			modelLimits: []modelLimits{{"gpt-oss", limits{requests: 30, tokens: 8000, daily: 1000, output: 3072}}},
		},
		// A local server gets one request at a time, since parallel ones share its context or its memory.
		{Name: "ollama", BaseURL: "http://localhost:11434/v1", maxInput: localBudget, limits: limits{parallel: 1}},
		{Name: "lmstudio", BaseURL: "http://localhost:1234/v1", maxInput: localBudget, limits: limits{parallel: 1}},
	}
}

// ServiceNamed finds a known service.
func ServiceNamed(name string) (Service, bool) {
	return findService(func(s Service) bool { return s.Name == name })
}

// ServiceOf recognises a service by its address or else, as behind a proxy, by the back end's name.
func ServiceOf(name string, base *url.URL) (Service, bool) {
	if s, ok := findService(func(s Service) bool { return s.isAt(base) }); ok {
		return s, true
	}
	return ServiceNamed(name)
}

func findService(match func(Service) bool) (Service, bool) {
	all := Services()
	if i := slices.IndexFunc(all, match); i >= 0 {
		return all[i], true
	}
	return Service{}, false
}

// UsualVariable is the variable that usually holds the key for an address; "" for any but a known service's own,
// since a key that is exported for that service must not go elsewhere.
func UsualVariable(address string) string {
	service, known := findService(func(s Service) bool { return s.NeedsKey() && s.BaseURL == address })
	if !known {
		return ""
	}
	return strings.ToUpper(service.Name) + "_API_KEY"
}

// NeedsKey reports whether the service refuses a request that has no key.
func (s Service) NeedsKey() bool { return s.KeyPage != "" }

// isAt reports whether an address is this service's. A hosted service is known by its host. A server that
// people run themselves is known by its port, since it may be on any machine of their network.
func (s Service) isAt(base *url.URL) bool {
	usual, _ := url.Parse(s.BaseURL) // ours, and so valid
	if s.NeedsKey() {
		return strings.EqualFold(base.Hostname(), usual.Hostname())
	}
	return s.Name != "" && base.Port() == usual.Port()
}

// limitsFor gives the free plan's limits for a back end's settings.
func (s Service) limitsFor(settings config.Backend) limits {
	l := s.limits
	if i := slices.IndexFunc(s.modelLimits, func(m modelLimits) bool { return strings.Contains(settings.Model, m.part) }); i >= 0 {
		l = s.modelLimits[i].limits
	}
	// A max_input far above the free plan's tokens for a minute means a paid plan, whose limits we do not know.
	if l.tokens > 0 && tokensIn(settings.MaxInput) > 2*l.tokens {
		return limits{output: l.output}
	}
	return l
}
