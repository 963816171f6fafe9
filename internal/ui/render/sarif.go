package render

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/text/msg"
)

// SARIFLog is as much of SARIF 2.1.0 as code scanning needs.
type SARIFLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Results []sarifResult `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID       string          `json:"ruleId"`
	Level        string          `json:"level"`
	Message      sarifText       `json:"message"`
	Locations    []sarifLocation `json:"locations"`
	Fingerprints struct {
		Finding string `json:"parecerFinding/v1"`
		Line    string `json:"primaryLocationLineHash"` // the only one that GitHub reads
	} `json:"partialFingerprints"`
	Properties struct {
		Round    string `json:"round"`
		ID       string `json:"id"`
		Blocking bool   `json:"blocking"`
	} `json:"properties"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI  string `json:"uri"`
			Base string `json:"uriBaseId"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

// SARIF describes findings for code scanning. Reviewers have no rules of their own, so there is one for each severity.
func SARIF(findings []verdict.Open, version string, t msg.Translator) SARIFLog {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "parecer", Version: version}
	for severity := record.Low; severity <= record.Critical; severity++ {
		about := sarifText{t(msg.FindingsRule(Severity(severity, t)))}
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{ruleID(severity), about, about, sarifText{t(msg.FindingsRuleHelp())}})
	}
	for i, key := range findingKeys(findings) {
		result := sarifResultOf(findings[i], t)
		result.Fingerprints.Line = key
		run.Results = append(run.Results, result)
	}
	return SARIFLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}

func ruleID(s record.Severity) string { return "parecer/" + s.String() }

func sarifResultOf(f verdict.Open, t msg.Translator) sarifResult {
	// In a SARIF message, "[a](b)" is a link and "{0}" a placeholder.
	text := strings.NewReplacer("](", "] (", "{", "{{", "}", "}}").Replace(problemAndFix(f, t))
	result := sarifResult{RuleID: ruleID(f.Severity), Level: byWeight(f, "error", "warning", "note"), Message: sarifText{text}}
	result.Fingerprints.Finding = fmt.Sprintf("%x", sha256.Sum256([]byte(f.File+"\x00"+f.Problem)))
	result.Properties.Round, result.Properties.ID, result.Properties.Blocking = f.Round.Name(), f.ID, f.Blocking

	file, line := position(f)
	var at sarifLocation
	at.Physical.Artifact.URI = strings.NewReplacer("[", "%5B", "]", "%5D").Replace((&url.URL{Path: file}).EscapedPath())
	at.Physical.Artifact.Base, at.Physical.Region.StartLine = "%SRCROOT%", line
	result.Locations = []sarifLocation{at}
	return result
}
