package ui

import (
	"embed"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
	locale "github.com/jeandeaual/go-locale"
	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"

	"parecer/internal/config"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
)

//go:embed messages
var messages embed.FS

// Catalogue holds one language's texts. It reads an area's file on first use,
// so that a hook with nothing to say pays for none.
type Catalogue struct {
	language config.Language

	mu    sync.Mutex
	areas map[string]*i18n.Localizer
}

// NewCatalogue opens the catalogue of a language.
func NewCatalogue(lang config.Language) *Catalogue {
	return &Catalogue{language: lang, areas: map[string]*i18n.Localizer{}}
}

// SystemLanguage is the language to speak outside a project.
func SystemLanguage() config.Language {
	name := os.Getenv("LC_ALL")
	for _, variable := range []string{"LC_MESSAGES", "LANG"} {
		if name == "" {
			name = os.Getenv(variable)
		}
	}
	if name == "" {
		name, _ = locale.GetLocale()
	}
	if strings.HasPrefix(strings.ToLower(name), "pt") {
		return config.Portuguese
	}
	return config.English
}

// Text translates a message; an id that the catalogue lacks stands for itself.
func (c *Catalogue) Text(m msg.Message) string {
	if text, ok := c.Lookup(m); ok {
		return text
	}
	return m.ID
}

// Lookup translates a message, if the catalogue has it.
func (c *Catalogue) Lookup(m msg.Message) (string, bool) {
	area, key, _ := strings.Cut(m.ID, ".")
	data := map[string]string{"Count": strconv.Itoa(m.Count)}
	for _, arg := range m.Args {
		data[arg.Name] = shown(arg)
	}
	// Portuguese counts zero as singular by the book, and as plural in speech.
	count := m.Count
	if count == 0 {
		count = 2
	}
	// A text with no plural forms comes back along with an error about the missing form.
	text, _ := c.area(area).Localize(&i18n.LocalizeConfig{MessageID: key, TemplateData: data, PluralCount: count})
	return strings.TrimRight(text, "\n"), text != ""
}

// shown keeps an argument on its line, since a file's name may hold a line break
// and then a CI command. Only the arguments named here are whole texts.
func shown(arg msg.Arg) string {
	switch arg.Name {
	case "Text", "Output", "Why", "Lines":
		return safe.Terminal(arg.Value)
	}
	return safe.Name(arg.Value)
}

func (c *Catalogue) area(name string) *i18n.Localizer {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.areas[name] == nil {
		tag := language.Make(string(c.language))
		bundle := i18n.NewBundle(tag)
		bundle.RegisterUnmarshalFunc("toml", toml.Unmarshal)
		// The catalogue test shows that every file parses.
		data, _ := messages.ReadFile("messages/" + string(c.language) + "/" + name + ".toml")
		_, _ = bundle.ParseMessageFileBytes(data, tag.String()+".toml")
		c.areas[name] = i18n.NewLocalizer(bundle)
	}
	return c.areas[name]
}
