package git

import (
	"context"
	"strings"
)

// LocalSettings reads the repository's own config file. Section and variable names are in lower case.
func (r *Repo) LocalSettings(ctx context.Context) (map[string]string, error) {
	out, err := r.output(ctx, "config", "--local", "--list", "-z")
	settings := map[string]string{}
	for entry := range strings.SplitSeq(out, "\x00") {
		key, value, _ := strings.Cut(entry, "\n")
		settings[key] = value
	}
	return settings, err
}

// PathSettings reads every value of a key as a path, the one that counts last.
func (r *Repo) PathSettings(ctx context.Context, key string) ([]string, error) {
	out, found, err := r.ask(ctx, "config", "--type=path", "--get-all", "-z", key)
	if !found {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), nil
}

// Set writes a value in the repository's own config file.
func (r *Repo) Set(ctx context.Context, key, value string) error {
	_, err := r.output(ctx, "config", "--local", "--replace-all", key, value)
	return err
}

// Unset removes a key that the repository's own config file has.
func (r *Repo) Unset(ctx context.Context, key string) error {
	_, err := r.output(ctx, "config", "--local", "--unset-all", key)
	return err
}
