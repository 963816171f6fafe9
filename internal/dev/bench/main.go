//go:build unix

// Command bench measures parecer beside its peers and prints a Markdown table.
// .ci/bench builds it, and puts parecer, reviewer, rulesync and lefthook on its PATH.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"

	"parecer/internal/sys/disk"
)

type benchmark struct {
	name    string
	measure func(*lab) []row
}

var benchmarks = []benchmark{
	{"sync", syncRows}, {"skills", skillRows}, {"hooks", hookRows}, {"push", pushRows}, {"large", largeRows}, {"long", longRows}, {"stack", stackRows}, {"panel", panelRows}, {"diff", diffRows},
	{"class", classRows}, {"related", relatedRows}, {"background", backgroundRows}, {"records", recordsRows},
}

func main() {
	runs := flag.Int("runs", 31, "timed runs of each command")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	switch flag.Arg(0) {
	case "peak":
		err = printPeak(ctx, flag.Args()[1:])
	case "find-related":
		err = findRelated(ctx)
	default:
		err = measureAll(ctx, max(*runs, 1), flag.Args())
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func measureAll(ctx context.Context, runs int, names []string) error {
	for _, name := range names {
		if !slices.ContainsFunc(benchmarks, func(b benchmark) bool { return b.name == name }) {
			return fmt.Errorf("there is no benchmark %q", name)
		}
	}
	dir, err := os.MkdirTemp("", "parecer-bench-")
	if err != nil {
		return err
	}
	defer disk.Discard(dir)
	l := &lab{ctx: ctx, dir: dir, runs: runs}

	var table strings.Builder
	table.WriteString("| Work | parecer | Against | Which takes | Ratio | Target | Met |\n|---|---|---|---|---|---|---|\n")
	for _, b := range benchmarks {
		if len(names) > 0 && !slices.Contains(names, b.name) {
			continue
		}
		fmt.Fprintln(os.Stderr, "measuring", b.name)
		for _, r := range b.measure(l) {
			fmt.Fprintln(&table, r)
		}
	}
	home := place{l, dir}
	fmt.Fprintf(&table, "\nMedians of %d runs on %s/%s with %d cores; %s, lefthook %s, rulesync %s, Node %s.",
		runs, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), home.run("git", "--version"),
		home.run("lefthook", "version"), home.run("rulesync", "--version"), home.run("node", "--version"))
	if l.err == nil {
		fmt.Println(table.String())
	}
	return l.err
}

// figure is a measurement in a unit.
type figure struct {
	value float64
	unit  string
}

func (f figure) String() string { return fmt.Sprintf("%.1f %s", f.value, f.unit) }

// row compares parecer with a baseline. The target is the highest ratio allowed.
type row struct {
	work     string
	ours     figure
	baseline string
	theirs   figure
	target   float64
}

func (r row) String() string {
	ratio, met := r.ours.value/r.theirs.value, "yes"
	if ratio > r.target {
		met = "**no**"
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %.3g | %g | %s |", r.work, r.ours, r.baseline, r.theirs, ratio, r.target, met)
}
