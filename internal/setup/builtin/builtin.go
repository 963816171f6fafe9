// Package builtin gives the texts that come with parecer: its rules, workflows, roles and reviewers.
//
// It also keeps those texts as earlier releases had them, because a merge into a text that a
// project got long ago must start from that version. Before a release changes a text, copy the
// released one into a folder named after Current, embed that folder below, and raise Current.
package builtin

import "embed"

// Current numbers this release's texts and shells. A manifest that names no edition has edition 1.
const Current = 3

// earlier holds, for each earlier edition, the texts that the next one changed.
//
//go:embed 1 2
var earlier embed.FS
