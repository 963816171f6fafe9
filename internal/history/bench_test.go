//go:build unix

package history

import (
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// BenchmarkClass audits 40 and then 400 clones of 200 commits. x-git-log is the
// audit's time over that of "git log --raw" in each clone, one after another, and
// x-40 its time over that of the small class. The cpu- ratios add up every
// process's CPU time instead, so they credit no parallel work and suit a busy machine.
func BenchmarkClass(b *testing.B) {
	model := newClone(b)
	model.term()
	var clones []string
	var small cost
	class := b.TempDir()
	for _, size := range []int{40, 400} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for len(clones) < size {
				dir := filepath.Join(class, strconv.Itoa(len(clones)))
				model.check(os.CopyFS(filepath.Join(dir, ".git"), os.DirFS(filepath.Join(model.dir, ".git"))))
				clones = append(clones, dir)
			}
			var auditing, logging cost
			for b.Loop() {
				auditing.add(func() {
					found, err := Class(b.Context(), clones, error.Error, func() {})
					if last := found.Repos[size-1]; err != nil || last.Rounds != 56 || last.Unreviewed != 15 {
						b.Fatalf("%v, %q, %+v", err, last.Error, last.Tally)
					}
				})
				b.StopTimer()
				logging.add(func() {
					for _, dir := range clones {
						model.git("-C", dir, "log", "--raw")
					}
				})
				b.StartTimer()
			}
			auditing.compare(b, logging, "git-log")
			if small.runs == 0 {
				small = auditing
			} else {
				auditing.compare(b, small, "40")
			}
		})
	}
}

// cost adds up the time that several runs took.
type cost struct {
	runs      int
	wall, cpu time.Duration
}

func (c *cost) add(run func()) {
	start, cpu := time.Now(), cpuTime()
	run()
	c.runs, c.wall, c.cpu = c.runs+1, c.wall+time.Since(start), c.cpu+cpuTime()-cpu
}

func (c *cost) compare(b *testing.B, other cost, name string) {
	perRun := float64(other.runs) / float64(c.runs)
	b.ReportMetric(perRun*float64(c.wall)/float64(other.wall), "x-"+name)
	b.ReportMetric(perRun*float64(c.cpu)/float64(other.cpu), "cpu-x-"+name)
}

func cpuTime() (sum time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage)
		sum += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return sum
}
