package backend

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"parecer/internal/record"
)

// schemaRefusalLasts is how long a back end that refused a schema is asked without one. After that, it may have gained support.
const schemaRefusalLasts = 30 * 24 * time.Hour

// EnforcesSchema reports whether the back end is sent Request.Schema: it has a way to take one, and has not refused one lately.
func (b *Backend) EnforcesSchema() bool {
	if !b.takesSchema {
		return false
	}
	note, err := os.Stat(b.schemaRefusalFile())
	return err != nil || time.Since(note.ModTime()) > schemaRefusalLasts
}

// schemaRefusalFile is an empty file in the user's cache whose date says when this model refused a schema.
// It is "" for a user who has no cache folder.
func (b *Backend) schemaRefusalFile() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "parecer", "no-schema", fmt.Sprintf("%.16x", sha256.Sum256([]byte(b.Destination()))))
}

// rememberSchemaRefusal ignores errors, since forgetting costs only one refused request.
func (b *Backend) rememberSchemaRefusal() {
	if file := b.schemaRefusalFile(); file != "" {
		_ = os.MkdirAll(filepath.Dir(file), 0o700)
		_ = os.WriteFile(file, nil, 0o600)
	}
}

// mayBeAboutSchema reports whether the same request might succeed without its schema. Services word their
// refusals in many ways, so any "bad request" counts. Only the answer to a second request shows whether the schema was the cause.
func (f *Failure) mayBeAboutSchema() bool {
	switch f.Class {
	case record.Login, record.Quota, record.RateLimit, record.TooLarge:
		return false
	}
	signs := regexp.MustCompile(`(?i)schema|response.format|structured.?output|requested parameters|invalid_request|(HTTP|status|error):? (400|422|501)\b`)
	return f.onlyReasoning || signs.MatchString(f.Detail)
}
