package agents

// A skill is a folder of SkillsDir that has a SkillFile.
const (
	SkillsDir = Dir + "/skills"
	SkillFile = "SKILL.md"
)
