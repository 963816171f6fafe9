package ci

import (
	"slices"
	"testing"
	"testing/fstest"

	"parecer/internal/config"
)

func TestGitLabJobFitsThePipeline(t *testing.T) {
	const onRequests = `[{if: '$CI_PIPELINE_SOURCE == "merge_request_event"'}]`
	project := fstest.MapFS{
		"ci/stages.yml":       {Data: []byte("\ufeffstages: [lint, check]\r\n")},
		"ci/outer.yml":        {Data: []byte("include: [/ci/deep/er/jobs.yml, ci/outer.yml]\n")},
		"ci/deep/er/jobs.yml": {Data: []byte("spec: {inputs: {}}\n---\nunit: {rules: " + onRequests + "}\n")},
		"ci/workflow.yml":     {Data: []byte("workflow: {rules: " + onRequests + "}\n")},
		"broken.yml":          {Data: []byte("a: [\n")},
	}
	for _, c := range []struct {
		name, own, stage string
		rule             bool
		unread           []string
	}{
		{name: "no pipeline", stage: "deploy"},
		{name: "included stages", own: "include: ci/stages.yml", stage: "check"},
		{name: "own stages replace included ones", own: "stages: [ship]\ninclude: {local: ci/stages.yml}", stage: "ship"},
		{name: "nested include in a circle", own: "include: [ci/outer.yml]", stage: "deploy", rule: true},
		{name: "pattern", own: "include: 'ci/deep/**.yml'", stage: "deploy", rule: true},
		{name: "included rule replaced", own: "include: ci/outer.yml\nunit: {rules: [{if: $CI_COMMIT_TAG}]}", stage: "deploy"},
		{name: "included workflow decides", own: "include: [ci/workflow.yml, ci/outer.yml]", stage: "deploy"},
		{name: "conditional stages", own: "include: [{local: ci/stages.yml, rules: [{if: $X}]}]", stage: ".post"},
		{name: "template", own: "include: [{template: Jobs/SAST.yml}]", stage: ".post", rule: true, unread: []string{"Jobs/SAST.yml"}},
		{name: "address", own: "stages: [a]\ninclude: https://example.com/a.yml", stage: ".post", rule: true, unread: []string{"https://example.com/a.yml"}},
		{name: "broken include", own: "include: broken.yml", stage: ".post", rule: true, unread: []string{"broken.yml"}},
		{name: "except", own: "unit: {except: [merge_requests]}", stage: "deploy"},
		{name: "only", own: "unit: {only: {refs: [merge_requests]}}", stage: "deploy", rule: true},
		{name: "named in a script", own: "unit: {script: echo merge_request}", stage: "deploy"},
		{name: "never", own: "unit: {rules: [{if: $CI_MERGE_REQUEST_IID, when: never}, {when: always}]}", stage: "deploy"},
		{name: "not equal", own: `unit: {rules: [{if: '$CI_PIPELINE_SOURCE != "merge_request_event"'}]}`, stage: "deploy"},
		{name: "trunk only", own: `unit: {rules: [{if: '($CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH || $CI_COMMIT_TAG =~ /^v/) && $X'}]}`, stage: "deploy"},
		{name: "a rule that always holds", own: "unit: {rules: [{when: always}]}", stage: "deploy", rule: true},
		{name: "by changed files", own: "unit: {rules: [{changes: [src/*]}]}", stage: ".post", rule: true},
		{name: "unused template", own: ".mr: {rules: " + onRequests + "}\nunit: {script: make}", stage: "deploy"},
		{name: "extends", own: ".mr: {rules: " + onRequests + "}\nunit: {extends: .mr}", stage: "deploy", rule: true},
		{name: "anchor", own: ".mr: &mr {rules: " + onRequests + "}\nunit: {<<: *mr}", stage: "deploy", rule: true},
		{name: "reference", own: ".mr: {rules: " + onRequests + "}\nunit: {rules: [!reference [.mr, rules]]}", stage: "deploy", rule: true},
	} {
		job := NewJob(config.Config{}, project, c.own)
		if job.Stage != c.stage || job.OnMergeRequests != c.rule || !slices.Equal(job.Unread, c.unread) {
			t.Errorf("%s: stage %q, rule %v, unread %q; want %q, %v, %q", c.name, job.Stage, job.OnMergeRequests, job.Unread, c.stage, c.rule, c.unread)
		}
	}
}
