// Package review runs one round, and stores what people decide about it.
//
// Take a push of a branch that changes cart.js, in a project with one reviewer. The gate finds that no round
// covers the change, and calls [Run], which goes through five steps while it holds the work tree's round lock:
//
//  1. [Prepare] makes the [Brief]: the diff of cart.js, the base's reviewers with their back ends, and the
//     context, such as the spec and the earlier findings. Had this content been reviewed, the stored round would be the answer.
//  2. [Test] runs the project's tests on that content. If they fail, no model is called.
//  3. [Compose] fits the prompt to each back end's budget.
//  4. The asker sends it. The first back end has no quota left, so the second is asked, and it replies
//     "High | cart.js:7 | skips the last item | start at zero". The acceptor takes that as a verdict, and keeps it in the
//     git directory at once. Prose would have been restated first. With review.challenge, a second call now tries to refute the finding.
//  5. [Store] merges the findings, carries earlier rejections over, and writes the round's folder. The finding
//     blocks, so [Outcome.Refusal] stops the push.
//
// Every other kind of review is the same steps with some left out. [RunInBackground] leaves out Store, so its replies wait for the next push.
// [Consult], [Preview] and [Try] leave out Test as well, and keep nothing. [WritePrompts] and [Record] let a person carry the prompts of step 4.
// [Waive] and [CarryOver] go straight to Store.
package review
