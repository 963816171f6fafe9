package template

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"

	"parecer/internal/sys/disk"
	"parecer/internal/text/nesting"
)

// repeatable names sprig's functions whose result depends on their arguments alone, so that
// an upgrade can render an old version again. That leaves out clocks, chance, the
// environment, the network, keys, and the order of a map.
const repeatable = `abbrev abbrevboth add add1 add1f addf adler32sum all any append atoi b32dec b32enc b64dec b64enc base biggest
	camelcase cat ceil chunk clean coalesce compact concat contains deepCopy deepEqual default dict dig dir div divf empty ext fail
	first float64 floor fromJson get has hasKey hasPrefix hasSuffix indent initial initials int int64 isAbs join kebabcase kindIs
	kindOf last list lower max maxf merge mergeOverwrite min minf mod mul mulf nindent nospace omit pick pluck plural prepend quote
	regexFind regexFindAll regexMatch regexQuoteMeta regexReplaceAll regexReplaceAllLiteral regexSplit repeat replace rest reverse round
	semver semverCompare set sha1sum sha256sum slice snakecase sortAlpha split splitList splitn squote sub subf substr swapcase
	ternary title toJson toPrettyJson toRawJson toString toStrings trim trimAll trimPrefix trimSuffix trunc tuple uniq unset
	until untitle upper urlJoin urlParse without wrap wrapWith`

// multiplying names the functions whose result can be as large as the product of two arguments.
const multiplying = `indent join nindent printf regexReplaceAll regexReplaceAllLiteral repeat replace until wrapWith`

// maxWork is how many bytes all the calls of one rendering may handle together.
const maxWork = 32 * disk.MaxText

// functions gives what a .tmpl file may call. A template makes a value only through a call, so
// measuring each call's result keeps it from filling the memory before it writes anything.
func functions() template.FuncMap {
	all := sprig.TxtFuncMap()
	funcs := template.FuncMap{
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
	}
	for name := range strings.FieldsSeq(repeatable) {
		funcs[name] = all[name]
	}
	work := 0
	for name, function := range funcs {
		funcs[name] = measured(name, reflect.ValueOf(function), &work).Interface()
	}
	return funcs
}

// measured wraps a function so that it refuses what is too large. It panics to do
// so, which text/template turns into the error of the call.
func measured(name string, function reflect.Value, work *int) reflect.Value {
	multiplies := slices.Contains(strings.Fields(multiplying), name)
	return reflect.MakeFunc(function.Type(), func(args []reflect.Value) (results []reflect.Value) {
		for _, arg := range args {
			*work += sizeOf(arg, 0)
		}
		if *work > maxWork || multiplies && largestResult(name, args) > maxWork {
			panic(errTooLarge)
		}
		if function.Type().IsVariadic() {
			results = function.CallSlice(args)
		} else {
			results = function.Call(args)
		}
		size := sizeOf(results[0], 0)
		if *work += size; size > disk.MaxText {
			panic(errTooLarge)
		}
		return results
	})
}

// item is about what one item of a list takes, in bytes.
const item = 16

// largestResult estimates, before the call, how large the result of a multiplying function can be.
func largestResult(name string, args []reflect.Value) float64 {
	if name == "printf" {
		// Each verb may print every argument, and be as wide as any number in the format or among them.
		format := args[0].String()
		widest := float64(sizeOf(args[1], 0))
		if strings.Contains(format, "*") {
			widest += 1e6 // fmt's own limit
		}
		for _, digits := range regexp.MustCompile(`%[^a-zA-Z%]*?(\d{4,})`).FindAllStringSubmatch(format, -1) {
			width, _ := strconv.ParseFloat(digits[1], 64)
			widest = max(widest, width)
		}
		return float64(strings.Count(format, "%")) * widest
	}
	factors := []float64{item}
	for _, arg := range args {
		if arg.CanInt() {
			factors = append(factors, float64(arg.Int()))
		} else {
			factors = append(factors, float64(sizeOf(arg, 0)))
		}
	}
	slices.Sort(factors)
	return factors[len(factors)-1] * factors[len(factors)-2]
}

// sizeOf is a value's size if it were written out. It stops counting at more than a file may hold, so a value that holds itself ends too.
func sizeOf(v reflect.Value, depth int) (size int) {
	if depth > nesting.Max {
		return disk.MaxText + 1
	}
	switch v.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Interface:
		return sizeOf(v.Elem(), depth)
	case reflect.Slice, reflect.Map:
		for key, value := range v.Seq2() {
			if size += item + sizeOf(key, depth+1) + sizeOf(value, depth+1); size > disk.MaxText {
				break
			}
		}
	}
	return size
}
