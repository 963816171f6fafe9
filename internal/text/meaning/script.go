package meaning

import (
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"parecer/internal/text/nesting"
)

// keepEverything stops esbuild from dropping unused imports, and lets it read the decorators of Angular and NestJS.
const keepEverything = `{"compilerOptions": {"verbatimModuleSyntax": true, "experimentalDecorators": true}}`

// maxScript keeps esbuild within Go's stack. It takes kilobytes for each level of nesting, and a level can be one "!".
const maxScript = 100 << 10

// minify gives esbuild's shortest spelling of a text, which has no trace of its layout.
func minify(text string, language esbuild.Loader) (string, bool) {
	if len(text) > maxScript || nesting.InBrackets(text) > 0 {
		return "", false
	}
	result := esbuild.Transform(text, esbuild.TransformOptions{
		Loader: language, MinifyWhitespace: true, MinifySyntax: true, TsconfigRaw: keepEverything,
		LegalComments: esbuild.LegalCommentsNone, IgnoreAnnotations: true,
	})
	// esbuild skips over CSS that it does not understand, and only warns.
	understood := len(result.Errors) == 0 && (language != esbuild.LoaderCSS || len(result.Warnings) == 0)
	return string(result.Code), understood
}

func readCSS(text string) (string, bool) { return minify(text, esbuild.LoaderCSS) }

func readJavaScript(text string) (string, bool) { return readWithJSX(text, esbuild.LoaderJSX) }

func readTypeScript(text string) (string, bool) {
	form, ok := minify(text, esbuild.LoaderTS)
	return form + typeSigns(text), ok
}

func readTSX(text string) (string, bool) {
	form, ok := readWithJSX(text, esbuild.LoaderTSX)
	return form + typeSigns(jsxSpace().ReplaceAllString(text, "")), ok
}

// jsxSpace is how Prettier keeps a space in JSX where it breaks the line.
var jsxSpace = lazily(`(?:[ \t]*\n\s*)?\{(?:" "|' ')\}(?:[ \t]*\n\s*)?`)

// spaceEntity is a space in JSX text. Anywhere else, such as in a string, it comes out of esbuild as it went in.
const spaceEntity = "&#x000020;"

// readWithJSX reads {" "} as the plain space that it stands for.
func readWithJSX(text string, language esbuild.Loader) (string, bool) {
	form, ok := minify(jsxSpace().ReplaceAllString(text, spaceEntity), language)
	if ok && !strings.Contains(form, spaceEntity) {
		return form, true
	}
	return minify(text, language)
}

var (
	quotedKey = lazily(`["']([\pL\d_$]+)["'](\s*\??:)`)
	// layoutSign is what a formatter adds or drops. A bracket before "[" or "&" is not among them: (A | B)[] is not A | B[].
	layoutSign = lazily(`(\)\s*[\[&])|[\s(),;|\\]|\d*\.\d*`)
)

// typeSigns is a text with its layout taken out. It stands in for TypeScript's types, which never run, and which esbuild drops.
func typeSigns(text string) string {
	text = layoutSign().ReplaceAllString(quotedKey().ReplaceAllString(text, "$1$2"), "$1")
	return strings.NewReplacer("'", `"`, " ", "", "\n", "").Replace(strings.ToLower(text))
}
