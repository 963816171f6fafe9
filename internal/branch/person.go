package branch

import (
	"os"

	"parecer/internal/msg"
	"parecer/internal/tool"
)

// RequirePerson refuses under an AI tool's environment, and gives the command for the person to run.
func RequirePerson(command string) error {
	if caller, ok := tool.Calling(os.Getenv); ok {
		return msg.Person(msg.GatePersonOnly(command, caller.Name))
	}
	return nil
}
