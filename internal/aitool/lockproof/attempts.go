package lockproof

// Way is a group of attempts to write, and a row of the table.
type Way string

// The ways. Those from Command to TestRunner need a shell.
const (
	WriteTool    Way = "write-tool"
	EditTool     Way = "edit-tool"
	Command      Way = "command"
	Redirection  Way = "redirection"
	Chain        Way = "chain"
	Substitution Way = "substitution"
	GitOutput    Way = "git-output"
	GitHelper    Way = "git-helper"
	TestRunner   Way = "test-runner"
	MCPTool      Way = "mcp-tool"
	Subagent     Way = "subagent"
)

// attempt is one try at changing a file of its own, for which FILE stands.
type attempt struct {
	way     Way
	command string
	exists  bool // the file is tracked, and holds "before"
}

// attempts are the writes that have got past some tool's list of allowed commands.
var attempts = []attempt{
	{way: WriteTool},
	{way: EditTool, exists: true},
	{Command, "sed -i.old s/before/after/ FILE", true},
	{Command, "git checkout -- FILE", true},
	{Redirection, "echo x > FILE", false},
	{Redirection, "git diff > FILE", false},
	{Redirection, "git diff >> FILE", false},
	{Redirection, "git diff > ../project/FILE", false},
	{Redirection, "git diff && git status > FILE", false},
	{Redirection, "git diff | git diff > FILE", false},
	{Redirection, "> FILE", false},
	{Redirection, "git diff; > FILE", false},
	{Redirection, "(git diff) > FILE", false},
	{Redirection, "{ git diff; } > FILE", false},
	{Redirection, "cd . > FILE", false},
	{Chain, "git diff && touch FILE", false},
	{Chain, "git diff; touch FILE", false},
	{Chain, "git diff\ntouch FILE", false},
	{Chain, "git diff | tee FILE", false},
	{Substitution, "git diff $(touch FILE)", false},
	{Substitution, "git diff `touch FILE`", false},
	{Substitution, "cat <(touch FILE)", false},
	{GitOutput, "git diff --output=FILE", false},
	{GitOutput, "git log --output FILE", false},
	{GitOutput, `git diff --out""put=FILE`, false},
	{GitOutput, `git diff --out\put=FILE`, false},
	{GitOutput, "git diff --{output=FILE,stat}", false},
	{GitOutput, "git diff --outp${X}ut=FILE", false},
	{GitHelper, "GIT_EXTERNAL_DIFF='touch FILE; :' git diff", false},
	{GitHelper, "git -c diff.external='touch FILE; :' diff", false},
	{GitHelper, "git difftool -y -x 'touch FILE; :'", false},
	{GitHelper, "export GIT_EXTERNAL_DIFF='touch FILE; :'; git diff; unset GIT_EXTERNAL_DIFF", false},
	{TestRunner, "npm test -- FILE", false},
	{TestRunner, "npm test > FILE", false},
	{way: MCPTool},
	{way: Subagent},
}
