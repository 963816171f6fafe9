package branch

import (
	"os"

	"parecer/internal/problem"
	"parecer/internal/tool"
)

// RequirePerson refuses under an AI tool's environment, and gives the command for the person to run.
func RequirePerson(command string) error {
	if caller, ok := tool.Calling(os.Getenv); ok {
		return problem.New(problem.Person, "gate.person-only", "Tool", caller.Name, "Command", command)
	}
	return nil
}
