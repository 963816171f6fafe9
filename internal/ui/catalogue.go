package ui

import (
	"cmp"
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

// Catalogue holds one language's texts. It reads each area's file on first use, so that a hook with nothing to say reads
// none.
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
	name := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	if name == "" {
		name, _ = locale.GetLocale()
	}
	if strings.HasPrefix(strings.ToLower(name), "pt") {
		return config.Portuguese
	}
	return config.English
}

// Text translates a message. If the catalogue lacks it, the result is its id.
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
	// The plural rules take zero for singular in Portuguese, but people say it in the plural, as in English.
	count := m.Count
	if count == 0 {
		count = 2
	}
	// A text with no plural forms comes back along with an error about the missing form.
	text, _ := c.area(area).Localize(&i18n.LocalizeConfig{MessageID: key, TemplateData: data, PluralCount: count})
	return strings.TrimRight(text, "\n"), text != ""
}

// shown makes an argument safe to print. It is kept on one line, since a file's name could hold a line break and then a
// command for a CI runner. Only the arguments named here may have several lines.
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
