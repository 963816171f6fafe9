// Package clients holds the tests that drive the real AI tools, and the built
// binary, against a scripted model. .ci/clients installs the tools and runs them.
package clients
