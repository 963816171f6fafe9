// Package templates holds the texts that are compiled into the binary. It has no logic of its own.
package templates

import "embed"

// Agents holds the method's texts, a folder for each language:
// agents/<language>/{rules,workflows,agents,reviewers,docs}/*.md, which are
// text templates of .Prefix, and agents/<language>/spec.md, a template of
// .Issue and .Title.
//
//go:embed agents
var Agents embed.FS

// Shells holds each AI tool's shell as tools/<id>/files/<path>.<kind>. In the
// path, {role}, {workflow} or {rule} gives one file for each. The kind is tmpl
// for a whole file, block for a marked block and merge for shared JSON.
//
//go:embed all:tools/*/files
var Shells embed.FS

// Project holds what init writes besides shells: project/files, named as in
// Shells, the CI workflows, and each language's config.toml and phrases.
//
//go:embed all:project
var Project embed.FS

// Tools holds each AI tool's description, tools/<id>/tool.toml, and for those
// that can run against a scripted model, proof.toml.
//
//go:embed tools/*/*.toml
var Tools embed.FS
