package template

import (
	"bytes"
	"errors"
	"maps"
	"path"
	"strings"
	"text/template"
	"time"

	"parecer/internal/config"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/handover"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// Suffix ends the name of a file that is rendered. The project gets it without.
const Suffix = ".tmpl"

// renderTime ends a loop that writes nothing.
const renderTime = 10 * time.Second

var (
	errTooLarge = errors.New("the result is too large")
	errTooSlow  = errors.New("rendering does not end")
)

// Render fills in one .tmpl file. An answer is only ever text: it is not rendered in turn.
func Render(name string, source []byte, answers map[string]string) ([]byte, error) {
	text, err := disk.UserText(name, source)
	if err != nil {
		return nil, err
	}
	t, err := template.New(name).Funcs(functions()).Option("missingkey=error").Parse(text)
	if err != nil {
		return nil, msg.Usage(msg.TemplateBadFile(name)).Because(err)
	}
	if strings.HasPrefix(name, agents.SkeletonsDir+"/") {
		// These two are filled in later, for each story.
		later := map[string]string{"Issue": "{{.Issue}}", "Title": "{{.Title}}"}
		maps.Copy(later, answers)
		answers = later
	}
	var out cappedBuffer
	done := make(chan error, 1)
	go func() { done <- t.Execute(&out, answers) }()
	select {
	case err = <-done:
	case <-time.After(renderTime):
		err = errTooSlow
	}
	if err != nil {
		return nil, msg.Usage(msg.TemplateBadFile(name)).Because(err)
	}
	return append([]byte{}, out.text.Bytes()...), nil
}

type cappedBuffer struct{ text bytes.Buffer }

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > disk.MaxText {
		return 0, errTooLarge
	}
	return b.text.Write(p)
}

// Render renders the whole template, and checks it before anything is written.
func (t *Template) Render(answers map[string]string) (*handover.Rendered, error) {
	h := &handover.Rendered{
		Source:   reconcile.Source{URL: t.Address.String(), Ref: t.Address.Ref, Commit: string(t.Commit), Answers: answers},
		Complete: t.complete,
		Forge:    t.forge,
	}
	if err := checkClashes(t.files); err != nil {
		return nil, err
	}
	size := 0
	for _, file := range t.files {
		if target, isRendered := strings.CutSuffix(file.Path, Suffix); isRendered {
			text, err := Render(file.Path, file.Content, answers)
			if err != nil {
				return nil, err
			}
			file.Path, file.Content = target, text
		}
		size += len(file.Content)
		if size > MaxSize {
			return nil, msg.Usage(msg.TemplateTooLarge(MaxSize >> 20))
		}
		h.Files = append(h.Files, file)
	}
	settings, ok := h.Settings()
	if !ok {
		return h, nil
	}
	text, err := disk.UserText(config.Path, settings)
	if err != nil {
		return nil, msg.Usage(msg.TemplateBadFile(config.Path)).Because(err)
	}
	if _, err := config.Parse(text); err != nil {
		return nil, msg.Usage(msg.TemplateBadFile(config.Path)).Because(err)
	}
	h.Source.Settings = text
	return h, nil
}

// checkClashes refuses two files that would land on one path, on any system, or a file where another needs a folder.
func checkClashes(files []handover.File) error {
	taken := map[string]string{}
	for _, file := range files {
		target := strings.ToLower(strings.TrimSuffix(file.Path, Suffix))
		if other, ok := taken[target]; ok {
			return msg.Usage(msg.TemplateSamePath(other, file.Path))
		}
		taken[target] = file.Path
	}
	for _, file := range files {
		for folder := path.Dir(strings.ToLower(file.Path)); folder != "."; folder = path.Dir(folder) {
			if other, ok := taken[folder]; ok {
				return msg.Usage(msg.TemplateSamePath(other, file.Path))
			}
		}
	}
	return nil
}
