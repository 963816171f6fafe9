//go:build linux

package cmd

import (
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

// withService gives the site a standInService at $OR, steered through $ANSWERS, and keeps it from the developer's keyring.
func (s site) withService() site {
	file := filepath.Join(s.dir, "service")
	server := httptest.NewServer(&standInService{file: file})
	s.t.Cleanup(server.Close)
	s.env = append(s.env, "OR="+server.URL, "ANSWERS="+file+".answers", "KEY="+serviceKey, "PARECER_KEYRING=off")
	return s
}

func TestBackendsAddAsksOnATerminalAndInitOffersIt(t *testing.T) {
	t.Parallel()
	s := newSite(t).withService()
	screen := s.converse("parecer backends add openrouter --base-url $OR/v1", "Paste your key", serviceKey+enter, "small:free", down+enter)
	if strings.Contains(screen, serviceKey[:6]) || strings.Contains(screen, "maker/paid") || !strings.Contains(screen, "(maker/small:free)") {
		t.Errorf("want the second free model, and neither the key nor a paid model:\n%q", screen)
	}

	// The stored back end has the stand-in's address, and is the first offer after "Not now".
	s.converse("parecer init --tools opencode --language en --test true", "already on this machine", down+enter, "small:free", enter)
	if settings := s.must("reading", "cat .agents/config.local.toml"); !strings.Contains(settings, `model = "maker/small:free"`) {
		t.Errorf("the offer was not taken:\n%s", settings)
	}
}

func TestCtrlCEndsAWait(t *testing.T) {
	t.Parallel()
	s := newSite(t).withService()
	s.must("preparing", published+`rm .agents/config.local.toml
		echo $KEY | parecer backends add groq --base-url $OR/v1 --key-stdin
		git switch -qc fix/x && echo 1 >a.js
		echo '429 {"error":{"message":"Rate limit reached (TPM). Please try again in 5m0s"}}' >$ANSWERS`)
	screen := s.converse("trap : INT; ! parecer review", "waiting 300 s", "\x03")
	if !strings.Contains(screen, "interrupted") {
		t.Errorf("the review did not say that it was interrupted:\n%q", screen)
	}
	s.must("looking for a round", "test ! -e specs/000-x")
}
