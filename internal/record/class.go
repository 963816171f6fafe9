package record

import (
	"slices"

	"parecer/internal/text/msg"
)

// classes are in the order of their exit codes, which start at msg.ExitLogin.
var classes = []Class{Login, Quota, RateLimit, Network, Timeout, Unreadable, TooLarge, Other}

// Exit is the exit code for a review that ends with this failure.
func (c Class) Exit() msg.Exit {
	if i := slices.Index(classes, c); i >= 0 {
		return msg.ExitLogin + msg.Exit(i)
	}
	return msg.ExitOther
}

// ClassOf reads the exit code of a command back end that failed.
func ClassOf(exit int) Class {
	if i := exit - int(msg.ExitLogin); i >= 0 && i < len(classes) {
		return classes[i]
	}
	return Other
}

// Message names the class for a person.
func (c Class) Message() msg.Message {
	switch c {
	case Login:
		return msg.ReviewClassLogin()
	case Quota:
		return msg.ReviewClassQuota()
	case RateLimit:
		return msg.ReviewClassRateLimit()
	case Network:
		return msg.ReviewClassNetwork()
	case Timeout:
		return msg.ReviewClassTimeout()
	case Unreadable:
		return msg.ReviewClassUnreadable()
	case TooLarge:
		return msg.ReviewClassTooLarge()
	default:
		return msg.ReviewClassOther()
	}
}
