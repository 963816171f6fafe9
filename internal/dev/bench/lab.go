//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"parecer/internal/sys/proc"
)

// lab is one run of the benchmarks. It keeps the first error and runs nothing
// after it, so that a benchmark reads as a list of steps and a refusal is never timed.
type lab struct {
	ctx  context.Context
	dir  string
	runs int
	err  error
}

func (l *lab) check(err error) {
	if l.err == nil {
		l.err = err
	}
}

// place is a folder of the lab.
type place struct {
	*lab
	path string
}

func (l *lab) folder() place {
	path, err := os.MkdirTemp(l.dir, "")
	l.check(err)
	return place{l, path}
}

func (p place) write(name, text string) {
	name = filepath.Join(p.path, name)
	p.check(errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)))
}

func (p place) run(words ...string) string { return p.job(words...).run() }

func (p place) job(words ...string) job { return job{place: p, words: words} }

// job is a command that must succeed.
type job struct {
	place
	words   []string
	stdin   string
	prepare func() // runs before each measurement, outside it
}

func (j job) run() string {
	if j.err != nil {
		return ""
	}
	result, err := proc.Run(j.ctx, proc.Cmd{
		Path: j.words[0], Args: j.words[1:], Dir: j.path, Stdin: strings.NewReader(j.stdin),
		Env: []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + j.dir, "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
			"GIT_AUTHOR_NAME=Bench", "GIT_AUTHOR_EMAIL=bench@example.com",
			"GIT_COMMITTER_NAME=Bench", "GIT_COMMITTER_EMAIL=bench@example.com",
		},
	})
	if err == nil && result.Code != 0 {
		err = fmt.Errorf("exit code %d", result.Code)
	}
	if err != nil {
		j.check(fmt.Errorf("%s: %w\n%s%s", strings.Join(j.words, " "), err, result.Stdout, result.Stderr))
	}
	return strings.TrimSpace(string(result.Stdout))
}

func (j job) ready() {
	if j.prepare != nil {
		j.prepare()
	}
}

// race gives each job's median time. The jobs take turns, so that a busy moment
// costs them alike, and the first turn only warms the caches.
func race(runs int, jobs ...job) []figure {
	times := make([][]float64, len(jobs))
	for range runs + 1 {
		for i, j := range jobs {
			j.ready()
			start := time.Now()
			j.run()
			times[i] = append(times[i], float64(time.Since(start))/float64(time.Millisecond))
		}
	}
	medians := make([]figure, len(jobs))
	for i := range jobs {
		medians[i] = figure{slices.Sorted(slices.Values(times[i][1:]))[runs/2], "ms"}
	}
	return medians
}

// peak gives the memory of the job's largest process. A new small process
// measures it, since a child's peak starts at its parent's size.
func (j job) peak() figure {
	j.ready()
	j.words = append([]string{"bench", "peak"}, j.words...)
	bytes, err := strconv.ParseFloat(j.run(), 64)
	j.check(err)
	return figure{bytes / 1e6, "MB"}
}

func printPeak(ctx context.Context, words []string) error {
	result, err := proc.Run(ctx, proc.Cmd{Path: words[0], Args: words[1:], Stdout: os.Stderr, Stderr: os.Stderr, Attached: true})
	if err != nil {
		return err
	}
	if result.Code != 0 {
		return fmt.Errorf("exit code %d", result.Code)
	}
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage); err != nil {
		return err
	}
	if runtime.GOOS != "darwin" {
		usage.Maxrss *= 1024
	}
	fmt.Println(usage.Maxrss)
	return nil
}
