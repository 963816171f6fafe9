// Package gate answers one question: may this work pass? This package holds the rules, which take values and
// return values. The packages under it find the facts and act on the answer.
//
// Take a push of the branch 12-login, whose last task was ticked a commit ago. Git starts the pre-push hook, and
// package enforce does three things.
//
// It reads the facts. Package branch finds the base, and lists what differs from it. [Paths] drops the exempt files and
// the story's own spec, plan and records, and hashes the rest into a fingerprint. [Policy] says which of the stored
// rounds pass, and package coverage whether those add up to the content. Here they cover all but the last commit:
//
//	Work{HasCode: true, HasSpec: true, SpecApproved: true, Finished: true, Reviewed: false, Audited: false}
//
// It decides. [Decide] names the first thing that is missing, which is [Unreviewed].
//
// It runs what is missing. Package due says that the round is about that one commit, and package review runs it. If it
// passes, it is added to the facts and Decide is asked again. The plan is finished, so the answer is [Unaudited], and
// the final audit runs in the same way. Then the answer is [Allowed], and the push goes on.
//
// The pre-commit hook, verify, status and report read the same facts and ask the same function, each with its [Stage].
package gate
