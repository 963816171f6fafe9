package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"parecer/internal/backend/connect"
	"parecer/internal/backend/keyring"
	"parecer/internal/record"
	"parecer/internal/text/msg"
)

// backendJSON is one of backends[] in "backends list --json".
type backendJSON struct {
	Name        string              `json:"name"`
	Kind        record.ReviewerKind `json:"kind"`
	Destination string              `json:"destination"`
	Model       string              `json:"model"`
	Ready       bool                `json:"ready"`
	InUse       bool                `json:"in_use"`
	Key         keyring.Place       `json:"key"`
	KeyEnv      string              `json:"key_env"`
}

func backendsList(a *app) *cobra.Command {
	var asJSON bool
	c := &cobra.Command{Use: "list [flags]", RunE: func(c *cobra.Command, _ []string) error {
		project, err := a.projectIfAny(c.Context())
		if err != nil {
			return err
		}
		entries, err := connect.List(project)
		if err != nil {
			return err
		}
		if asJSON {
			return a.ui.JSON(backendsJSON(entries))
		}
		a.printBackends(msg.BackendsTitleInUse(), entries, true)
		a.printBackends(msg.BackendsTitleOthers(), entries, false)
		a.ui.Say(msg.BackendsHowToAdd(connect.ServiceNames()))
		return nil
	}}
	c.Flags().BoolVar(&asJSON, "json", false, "")
	return c
}

type backendListJSON struct {
	Backends []backendJSON `json:"backends"`
}

func backendsJSON(entries []connect.Entry) backendListJSON {
	rows := make([]backendJSON, len(entries))
	for i, e := range entries {
		rows[i] = backendJSON{Name: e.Name, Ready: e.Ready, InUse: e.InUse, Key: e.Key, KeyEnv: e.KeyEnv}
		if b := e.Backend; b != nil {
			rows[i].Kind, rows[i].Destination, rows[i].Model = b.Kind, b.Destination(), b.Model
		}
	}
	return backendListJSON{rows}
}

func (a *app) printBackends(title msg.Message, entries []connect.Entry, inUse bool) {
	var rows []string
	for _, e := range entries {
		if e.InUse == inUse {
			rows = append(rows, fmt.Sprintf("  %-12s %s", e.Name, a.ui.Text(backendState(e))))
		}
	}
	if rows == nil {
		return
	}
	a.ui.Say(title)
	for _, row := range append(rows, "") {
		a.ui.Println(row)
	}
}

func backendState(e connect.Entry) msg.Message {
	if e.Backend == nil {
		return msg.BackendsStateBroken()
	}
	place := e.Backend.Destination()
	switch {
	case !e.Ready:
		return msg.BackendsStateAbsent(place)
	case e.KeyEnv != "":
		return msg.BackendsStateVariable(place, e.KeyEnv)
	case e.Key == keyring.System:
		return msg.BackendsStateKeyring(place)
	case e.Key == keyring.File:
		return msg.BackendsStateFile(place)
	}
	return msg.BackendsStateReady(place)
}
