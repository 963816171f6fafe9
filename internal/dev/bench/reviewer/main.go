// Command reviewer stands in for a model in the benchmarks: it reads the prompt, takes its time and approves.
// It is a program of its own, so that its start does not pay for all that bench links.
package main

import (
	"fmt"
	"io"
	"os"
	"time"
)

func main() {
	if err := answer(os.Args[len(os.Args)-1]); err != nil {
		fmt.Fprintln(os.Stderr, "reviewer:", err)
		os.Exit(1)
	}
}

func answer(duration string) error {
	wait, err := time.ParseDuration(duration)
	if err != nil {
		return err
	}
	if _, err := io.Copy(io.Discard, os.Stdin); err != nil {
		return err
	}
	time.Sleep(wait)
	fmt.Println("NO FINDINGS")
	return nil
}
