package scaffold

import (
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/aitool/mcp"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/text/marked"
	"parecer/internal/text/msg"
	"parecer/internal/text/secret"
)

// servers reads the project's MCP servers.
func (t *tree) servers() ([]mcp.Server, error) {
	text, err := t.readText(mcp.Path)
	if err != nil || text == "" {
		return nil, err
	}
	return mcp.ReadSource(text)
}

// planServers wants the project's MCP servers in each tool's own file. It
// gives the files that must not be touched at all, since they hold a secret.
func (j *Job) planServers(force bool) (withSecrets []string, err error) {
	servers, err := j.tree.servers()
	if err != nil {
		return nil, err
	}
	j.source.servers = slices.DeleteFunc(servers, j.isWithheld)
	for _, t := range aitool.All() {
		on := slices.Contains(j.Config.Tools, t.ID) && len(j.source.servers) > 0
		if !on && !j.hasSharedFileOf(t) {
			continue // this spares every commit the reading of the tool's mcp.toml
		}
		formats, err := t.ServerFiles()
		if err != nil {
			return nil, err
		}
		for _, format := range formats {
			file := j.readServerFile(t, format)
			if on {
				if err := file.want(force); err != nil {
					return nil, err
				}
			}
			if file.holdsSecret() {
				withSecrets = append(withSecrets, format.Path)
			}
		}
	}
	return withSecrets, nil
}

// hasSharedFileOf reports whether an earlier sync may have written servers for a tool, which may now have to be removed.
func (j *Job) hasSharedFileOf(t aitool.Tool) bool {
	for name, entry := range j.stored.Shells {
		if slices.Contains(t.Copies, name) || entry.IsKeyed() && t.HasShell(name) {
			return true
		}
	}
	return false
}

// isWithheld reports whether no tool gets a server, and warns of what is wrong with it.
func (j *Job) isWithheld(s mcp.Server) bool {
	if len(s.Extra) > 0 {
		j.warnings = append(j.warnings, msg.ServersExtra(strings.Join(s.Extra, ", "), s.Name))
	}
	if s.HoldsKnownSecret() {
		j.warnings = append(j.warnings, msg.ServersSecretInSource(s.Name))
		return true
	}
	return s.Disabled
}

// serverFile is one tool's file of MCP servers, as it is now.
type serverFile struct {
	job    *Job
	tool   aitool.Tool
	format mcp.Format
	text   string       // all of it; in TOML, what is outside our block
	here   []mcp.Server // those of text
	beside []mcp.Server // those of the tool's other files
}

// readServerFile takes a file that cannot be read as having no servers. The planning that follows warns of it.
func (j *Job) readServerFile(t aitool.Tool, format mcp.Format) serverFile {
	read := func(name string) (string, []mcp.Server) {
		text := j.tree.ownText(name)
		if err := disk.CheckNesting(name, text); err != nil {
			return text, nil
		}
		servers, _ := format.Read(text)
		return text, servers
	}
	file := serverFile{job: j, tool: t, format: format}
	file.text, file.here = read(format.Path)
	for _, name := range format.Also {
		_, servers := read(name)
		file.beside = append(file.beside, servers...)
	}
	return file
}

func (f serverFile) isOurs(s mcp.Server) bool {
	return reconcile.OwnsMember(f.job.stored.Shells[f.format.Path], f.format.Key, s.Name, s.Raw)
}

// holdsSecret reports whether one of the user's own servers has a secret in it. A server that the project shares does not count.
func (f serverFile) holdsSecret() bool {
	return slices.ContainsFunc(f.here, func(s mcp.Server) bool {
		shared, _ := mcp.Find(f.job.source.servers, s.Name)
		if s.Equal(shared) && len(s.Extra) == 0 || f.isOurs(s) {
			return false
		}
		_, secrets := s.WithoutSecrets()
		return len(secrets) > 0 || len(secret.Find(f.format.Path, string(s.Raw))) > 0
	})
}

// want adds the project's servers in this file to the wanted shells.
func (f serverFile) want(force bool) error {
	j, path := f.job, f.format.Path
	var entries []mcp.Entry
	for _, s := range j.source.servers {
		if entry := f.entry(s, force); entry.Text != nil {
			entries = append(entries, entry)
		}
	}
	if len(entries) == 0 {
		return nil
	}
	content, err := f.format.File(entries)
	if err != nil {
		return err
	}
	j.shells.from[path] = document{Path: mcp.Path}
	if f.format.Syntax != mcp.Codex {
		j.shells.wanted[path] = reconcile.Want{Kind: reconcile.JSON, Content: content, Keyed: f.format.Key}
		return nil
	}
	// A block at the end must not break the user's TOML, as it would after an inline table of servers.
	if _, err := f.format.Read(f.text + "\n" + string(content)); err != nil {
		j.warn(msg.Usage(msg.ServersLeftAlone(err.Error(), path)))
		return nil
	}
	note, err := run(j.renderer.phrases.Lookup("generated"), j.shells.from[path])
	j.shells.wanted[path] = reconcile.Want{Kind: reconcile.Block, Content: marked.Wrap(path, string(note), content)}
	return err
}

// entry is what we put in the file for a server. It has no text if the user's own entry of that name must stay.
func (f serverFile) entry(s mcp.Server, force bool) mcp.Entry {
	j := f.job
	entry := f.format.Write(s)
	present, isHere := mcp.Find(f.here, s.Name)
	if !isHere {
		present, _ = mcp.Find(f.beside, s.Name)
	}
	// In JSON we can own one member of the user's object; in TOML, only our block.
	canOwn := isHere && f.format.Syntax != mcp.Codex
	switch {
	case present.Name == "":
	case canOwn && f.format.Says(present, s) && len(present.Extra) == 0:
		entry.Text = present.Raw // it becomes ours, just as the user wrote it
		return entry
	case canOwn && (f.isOurs(present) || force && len(present.Extra) == 0):
	default:
		if !f.format.SaysButForSecrets(present, s) {
			j.warnings = append(j.warnings, msg.ServersOwnEntry(s.Name, f.tool.Name))
		}
		return mcp.Entry{}
	}
	if len(entry.Lacking) > 0 {
		m := msg.ServersNoDefault(s.Name, f.tool.Name, strings.Join(entry.Lacking, ", "))
		if entry.Text == nil {
			m = msg.ServersLeftOut(s.Name, f.tool.Name, strings.Join(entry.Lacking, ", "))
		}
		j.warn(msg.Usage(m))
	}
	return entry
}
