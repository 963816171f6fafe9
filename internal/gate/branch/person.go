package branch

import (
	"os"

	"parecer/internal/aitool"
	"parecer/internal/text/msg"
)

// RequirePerson refuses under an AI tool's environment, and gives the command for the person to run.
func RequirePerson(command string) error {
	if caller, ok := aitool.Calling(os.Getenv); ok {
		return msg.Person(msg.GatePersonOnly(command, caller.Name))
	}
	return nil
}
