package cmd

import (
	"fmt"
	"io"
	"os"
	"strings"

	"parecer/internal/review/calibrate"
)

func init() { programs["case-reviewer"] = caseReviewer }

// caseReviewer knows the calibration cases by their spec line, and answers as its argument says. It counts its calls in $FAKE/<argument>.
func caseReviewer() {
	prompt, _ := io.ReadAll(os.Stdin)
	manner := os.Args[1]
	log, _ := os.ReadFile(os.Getenv("FAKE") + "/" + manner)
	_ = os.WriteFile(os.Getenv("FAKE")+"/"+manner, append(log, "call\n"...), 0o666)
	cases, _ := calibrate.Cases()
	for _, c := range cases {
		if strings.Contains(string(prompt), c.Spec) {
			fmt.Println(replyTo(c, manner, string(prompt), strings.Count(string(log), "\n")))
		}
	}
}

func replyTo(c calibrate.Case, manner, prompt string, earlierCalls int) string {
	at := func(severity, file string, line int) string {
		return fmt.Sprintf("%s | %s:%d | this is wrong | mend it\n", severity, file, line)
	}
	switch {
	case strings.Contains(prompt, c.Name), strings.Contains(strings.ToLower(prompt), "proof."):
		return "The prompt gives the case away."
	case manner == "mumbling":
		return "Let me think about it."
	case manner == "spent" && earlierCalls == 2:
		os.Exit(11)
	case manner == "noisy":
		var reply strings.Builder
		for file := range c.After {
			reply.WriteString(at("High", file, 1))
		}
		return reply.String()
	case manner == "blind", c.Fault == nil:
	case manner == "near":
		return at("High", c.Fault.File, c.Fault.Last+3)
	case manner == "off":
		f := c.Fault
		return at("High", f.File, f.Last+4) + at("High", f.File, f.First-4) + at("High", "other.js", f.First) + at("Low", f.File, f.First)
	default:
		return at("High", c.Fault.File, c.Fault.First)
	}
	return "NO FINDINGS"
}
