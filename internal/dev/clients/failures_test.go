package clients

import (
	"slices"
	"strings"
	"testing"

	"parecer/internal/aitool/fakemodel"
	"parecer/internal/record"
)

func refuse(status int, code, message, retryAfter string) fakemodel.Answer {
	return fakemodel.Answer{Fault: &fakemodel.Fault{Status: status, Code: code, Message: message, RetryAfter: retryAfter}}
}

// outage is a service's answer to every request. Left alone, the tools repeat
// a request 6 to 30 times, or wait as long as they are told to.
type outage struct {
	name     string
	answer   fakemodel.Answer
	class    record.Class
	requests int // the most that may be spent on it
}

func (c client) outages() []outage {
	spent := refuse(429, "insufficient_quota", "You exceeded your current quota, please check your plan and billing details.", "")
	long := refuse(400, "context_length_exceeded", "This model's maximum context length is 8192 tokens.", "")
	if c == claude {
		spent = refuse(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API.", "")
		long = refuse(400, "invalid_request_error", "prompt is too long: 250000 tokens > 200000 maximum", "")
	}
	broken := 5
	if c == codex {
		broken = 20 // it reports one failure in five, and would go on to 30
	}
	return []outage{
		{"bad-key", refuse(401, "authentication_error", "invalid x-api-key", ""), record.Login, 5},
		{"quota", spent, record.Quota, 2},
		{"rate-limit", refuse(429, "rate_limit_error", "Rate limit reached", "1"), record.RateLimit, 5},
		{"rate-limit-for-an-hour", refuse(429, "rate_limit_error", "Rate limit reached", "3600"), record.RateLimit, 5},
		{"server-error", refuse(500, "api_error", "Internal server error", ""), record.Network, broken},
		{"too-large", long, record.TooLarge, 2},
		// An unreadable reply is asked for twice.
		{"cut-off", fakemodel.Answer{Text: clean, Cut: true}, record.Unreadable, 8},
		{"empty", fakemodel.Answer{}, record.Unreadable, 8},
	}
}

// failsAs checks that a review ends with the class's exit code, offers a way out and stores nothing.
func (p *project) failsAs(class record.Class) output {
	p.t.Helper()
	out := p.exits(int(class.Exit()), "parecer", "review")
	p.contains("the refusal", out.both, p.client.id(), "parecer waive")
	if rounds := p.rounds(); len(rounds) > 0 {
		p.t.Errorf("an outage stored %s", rounds[0].Name())
	}
	return out
}

func TestOutagesAreClassifiedWithoutManyRetries(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		for _, o := range c.outages() {
			t.Run(o.name, func(t *testing.T) {
				p := newProject(t, c, func(fakemodel.Request) fakemodel.Answer { return o.answer })
				p.change(cart)
				p.failsAs(o.class)
				n := len(p.Model.Requests())
				if t.Logf("%s, %s: %d requests", c, o.name, n); n == 0 || n > o.requests {
					t.Errorf("want 1 to %d requests", o.requests)
				}
			})
		}
	})
}

func TestAServiceThatIsDownIsANetworkFailure(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		p := newProject(t, c, say(clean))
		p.change(cart)
		p.Model.Close()
		p.failsAs(record.Network)
	})
}

func TestAServiceThatHangsIsATimeout(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		p := newProject(t, c, func(fakemodel.Request) fakemodel.Answer { return fakemodel.Answer{Hang: true} })
		p.replace(".agents/config.toml", `"540s"`, `"20s"`)
		p.change(cart)
		p.contains("the refusal", p.failsAs(record.Timeout).both, "no answer in time")
	})
}

func TestNoLoginSendsNothing(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		p := newProject(t, c, say(clean))
		p.change(cart)
		p.contains("doctor", p.ok("parecer", "doctor").both, c.id())
		p.Env = slices.DeleteFunc(p.Env, func(entry string) bool {
			return strings.HasPrefix(entry, "COPILOT_") || strings.HasSuffix(entry, "_KEY=scripted")
		})
		if c.id() == "opencode" {
			p.write(".agents/config.local.toml", "[backends.opencode]\nmodel = \"anthropic/claude-sonnet-4-5\"\n")
		}
		p.contains("the refusal", p.failsAs(record.Login).both, c.id()+" ", " login")
		if c != codex && c != copilot { // Codex cannot check a custom provider's key, nor Copilot its login
			p.contains("doctor", p.exits(1, "parecer", "doctor").both, c.id()+" auth login")
		}
		if n := len(p.Model.Requests()); n > 0 {
			t.Errorf("%d requests were sent", n)
		}
	})
}

func TestAPromptThatTheServiceCutIsNoVerdict(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		p := newProject(t, c, func(r fakemodel.Request) fakemodel.Answer {
			answer := asData(r, approved)
			answer.InputTokens = 4096
			return answer
		})
		p.change(strings.Repeat(cart, 1000))
		p.contains("the refusal", p.failsAs(record.TooLarge).both, "read only 4096 tokens")
	})
}
