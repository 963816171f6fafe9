package backend

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"parecer/internal/record"
	"parecer/internal/text/msg"
)

// copilotEvent is a line of `copilot --output-format json`.
type copilotEvent struct {
	Type string
	Data struct {
		Content, Model, Outcome          string
		ToolRequests                     []json.RawMessage
		ErrorType, ErrorMessage, Message string
		StatusCode                       int
	}
}

func (e copilotEvent) apply(t *transcript) {
	switch d := e.Data; e.Type {
	case "model.call_finished":
		// After a cut-off Copilot asks the model to go on, and prints only the last piece.
		if t.answerHidden {
			t.stop(cutOff(""))
		}
		t.answerHidden = d.Outcome == "success"
	case "assistant.message":
		t.answerHidden, t.reply.Model = false, cmp.Or(d.Model, t.reply.Model)
		t.addText(d.Content)
		if len(d.ToolRequests) > 0 {
			t.dropText()
		}
	case "model.call_failure":
		t.noteRetry(errorText(d.StatusCode, cmp.Or(d.ErrorMessage, "connection failed")))
	case "session.compaction_complete", "session.truncation":
		t.stop(advised(record.TooLarge, msg.ReviewerSummarised()))
	case "session.error":
		t.fatal = errorText(d.StatusCode, d.ErrorType, cmp.Or(d.Message, e.Type))
	case "result":
		t.ended = true
	}
}

// copilotSettings notices when a Copilot agent started the review, and its user may have a provider of their own.
// Copilot hides the provider's variables from the commands that it runs, except for COPILOT_MODEL. Without them,
// the code would go to GitHub's service instead of the provider that the user chose.
func copilotSettings() userSettings {
	isSet := func(name string) bool { return os.Getenv(name) != "" }
	return userSettings{providerHidden: isSet("COPILOT_CLI") && isSet("COPILOT_MODEL") && !isSet("COPILOT_PROVIDER_BASE_URL")}
}

func copilotUsage(dir string) (input, output int) {
	var file struct {
		ModelMetrics map[string]struct {
			Usage struct{ InputTokens, OutputTokens int }
		}
	}
	_ = json.Unmarshal([]byte(userFile(filepath.Join(dir, "usage.json"))), &file) // without it, the counts are unknown
	for _, model := range file.ModelMetrics {
		input += model.Usage.InputTokens
		output += model.Usage.OutputTokens
	}
	return input, output
}
