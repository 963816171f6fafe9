// Package servers tests parecer against real servers on loopback: Ollama with a small model, and Gitea with reviewdog.
// The tests skip without them. The scripts .ci/models and .ci/forge install them and run the tests.
package servers
