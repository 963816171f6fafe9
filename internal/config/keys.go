package config

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"parecer/internal/text/msg"
)

// source is a settings file whose syntax has been read. Its path and text are kept to say where a mistake is.
type source struct {
	path, text string
	meta       toml.MetaData
	root       toml.Primitive
}

func parse(path, text string) (file source, err error) {
	file = source{path: path, text: text}
	if file.meta, err = toml.Decode(text, &file.root); err != nil {
		return source{}, msg.Usage(msg.ConfigSyntax(path)).Because(err)
	}
	return file, nil
}

// decode fills target and refuses a key that it has no place for.
func decode[T Config | local](file source, target *T) error {
	if err := file.meta.PrimitiveDecode(file.root, target); err != nil {
		return msg.Usage(msg.ConfigSyntax(file.path)).Because(err)
	}
	if unknown := file.meta.Undecoded(); len(unknown) > 0 {
		key := unknown[0]
		return msg.Usage(msg.ConfigUnknownKey(key.String(), nearestKey(reflect.TypeFor[T](), key), file.place(key...)))
	}
	return nil
}

// place is "path:line" for the line that sets a key.
func (s source) place(key ...string) string {
	want := strings.ToLower(strings.Join(key, "."))
	for _, found := range scan(s.text) {
		inline := strings.HasPrefix(found.value, "{") && strings.HasPrefix(want, found.key+".")
		if found.key == want || inline || strings.HasPrefix(found.key, want+".") {
			return s.path + ":" + strconv.Itoa(strings.Count(s.text[:found.from], "\n")+1)
		}
	}
	return s.path
}

// nearestKey finds the valid key whose name is most like key's, preferring its own table.
func nearestKey(t reflect.Type, key toml.Key) string {
	cost := func(candidate toml.Key) int {
		last, other := len(key)-1, len(candidate)-1
		n := 2 * distance(strings.ToLower(key[last]), candidate[other])
		if !slices.Equal(key[:last], candidate[:other]) {
			n += 3
		}
		return n
	}
	return slices.MinFunc(validKeys(t, nil, key), func(a, b toml.Key) int { return cost(a) - cost(b) }).String()
}

// validKeys lists the keys of t under prefix. A table that the user names, such as [backends.NAME], gets the name that they typed.
func validKeys(t reflect.Type, prefix, typed toml.Key) []toml.Key {
	var keys []toml.Key
	switch t.Kind() {
	case reflect.Map:
		name := "NAME"
		if len(typed) > 2 {
			name = typed[1]
		}
		return validKeys(t.Elem(), append(slices.Clone(prefix), name), typed)
	case reflect.Slice:
		return validKeys(t.Elem(), prefix, typed)
	case reflect.Struct:
		for field := range t.Fields() {
			if name := field.Tag.Get("toml"); name != "-" {
				key := append(slices.Clone(prefix), name)
				keys = append(append(keys, key), validKeys(field.Type, key, typed)...)
			}
		}
	}
	return keys
}

// distance is the number of single-byte edits between two words.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
