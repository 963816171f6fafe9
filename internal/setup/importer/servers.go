package importer

import (
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/aitool/mcp"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// servers brings a tool's MCP servers. It never changes the tool's file: sync later takes over the entries that match, and leaves the others alone.
func (s *search) servers(t aitool.Tool) {
	formats, err := t.ServerFiles()
	s.fail(err)
	for _, format := range formats {
		for _, file := range append([]string{format.Path}, format.Also...) {
			item := s.item(t, Server, file)
			found, err := s.ownServers(format, file)
			if err != nil {
				s.leaveUnread(item, err)
			}
			for _, server := range found {
				s.fail(s.server(item, format, server))
			}
		}
	}
}

func (s *search) ownServers(format mcp.Format, file string) ([]mcp.Server, error) {
	text, _, err := s.ownText(file)
	if err != nil {
		return nil, err
	}
	servers, err := format.Read(text)
	return slices.DeleteFunc(servers, func(server mcp.Server) bool {
		return reconcile.OwnsMember(s.Manifest.Shells[file], format.Key, server.Name, server.Raw)
	}), err
}

func (s *search) server(item Item, format mcp.Format, original mcp.Server) error {
	item.Name, item.Target = original.Name, mcp.Path
	content, _, err := s.read(mcp.Path)
	if err != nil {
		return err
	}
	shared, err := mcp.ReadSource(disk.Text(content))
	if err != nil {
		return err
	}
	existing, taken := mcp.Find(shared, original.Name)
	switch {
	case taken && format.SaysButForSecrets(original, existing):
		item.Outcome = Present
		s.add(item)
		return nil
	case s.leavesIgnored(item, item.Path):
		return nil
	case original.Disabled || (original.Command == "") == (original.URL == ""):
		s.leave(item, msg.ImportServerOff(original.Name, item.Path))
		return nil
	case taken:
		s.leave(item, msg.ImportServerTaken(original.Name, item.Path))
		return nil
	}
	server, variables := original.WithoutSecretsBeside(shared, s.secrets)
	if len(variables) > 0 {
		item.Notes = append(item.Notes, msg.ImportSecret(item.Path, strings.Join(variables, ", ")))
	}
	if len(server.Extra) > 0 {
		item.Notes = append(item.Notes, msg.ImportServerKeys(strings.Join(server.Extra, ", "), server.Name, item.Path))
	}
	item.Outcome = Brought
	s.add(item)
	return s.addServer(content, server)
}

// addServer keeps the layout and the comments of the project's file.
func (s *search) addServer(content []byte, server mcp.Server) error {
	source := mcp.Source()
	alone, err := source.File([]mcp.Entry{source.Write(server)})
	if err != nil {
		return err
	}
	wanted := map[string]reconcile.Want{mcp.Path: {Kind: reconcile.JSON, Content: alone, Keyed: source.Key}}
	step := reconcile.Make(wanted, nil, map[string][]byte{mcp.Path: []byte(disk.Editable(content))}, false)[0]
	if step.Cause != nil {
		return msg.Usage(msg.ServersUnreadable(mcp.Path)).Because(step.Cause)
	}
	s.place(File{Path: mcp.Path, Content: step.New})
	return nil
}
