package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// sample is one run, or the medians of several.
type sample struct {
	wall, cpu time.Duration
	peakMB    float64
}

// trial runs a program once.
type trial func() sample

// whole times a process from its start to its exit. Its input is made anew for each run.
func (h *home) whole(input func() string, program string, args ...string) trial {
	if program == "" {
		return nil
	}
	return func() sample {
		var stderr bytes.Buffer
		command := h.command(program, args...)
		if command.Stderr = &stderr; input != nil {
			command.Stdin = strings.NewReader(input())
		}
		start := time.Now()
		if err := command.Run(); err != nil {
			check(fmt.Errorf("%s: %w: %s", command, err, &stderr))
		}
		return sampleOf(command, time.Since(start))
	}
}

func sampleOf(command *exec.Cmd, wall time.Duration) sample {
	state := command.ProcessState
	return sample{wall, state.UserTime() + state.SystemTime(), peakMB(state)}
}

// exchange is a message to a server, and what ends its answer, if it has one.
type exchange struct{ send, await string }

// served times a server from its start to its last answer, and calls idle before it stops it.
func (h *home) served(talk []exchange, idle func(pid int), program string, args ...string) trial {
	if program == "" {
		return nil
	}
	return func() sample {
		command := h.command(program, args...)
		in, out := must(command.StdinPipe()), bufio.NewReader(must(command.StdoutPipe()))
		start := time.Now()
		check(command.Start())
		watchdog := time.AfterFunc(time.Minute, func() { _ = command.Process.Kill() })
		defer watchdog.Stop()
		for _, e := range talk {
			must(io.WriteString(in, e.send))
			for seen := []byte(nil); !bytes.HasSuffix(seen, []byte(e.await)); {
				c, err := out.ReadByte()
				if seen = append(seen, c); err != nil {
					check(fmt.Errorf("%s never answered with %s: %s", command, e.await, seen))
				}
			}
		}
		wall := time.Since(start)
		if idle != nil {
			idle(command.Process.Pid)
		}
		check(in.Close())
		must(io.Copy(io.Discard, out))
		_ = command.Wait() // A server may call the end of its input a failure.
		return sampleOf(command, wall)
	}
}

// race runs trials in turn, so that a change in the machine's load hits all alike,
// and returns the medians of each. A nil trial gives a zero sample.
func race(runs int, before func(), trials ...trial) []sample {
	all := make([][]sample, len(trials))
	for range runs {
		if before != nil {
			before()
		}
		for i, t := range trials {
			if t != nil {
				all[i] = append(all[i], t())
			}
		}
	}
	medians := make([]sample, len(trials))
	for i, samples := range all {
		medians[i] = sample{
			median(samples, func(s sample) time.Duration { return s.wall }),
			median(samples, func(s sample) time.Duration { return s.cpu }),
			median(samples, func(s sample) float64 { return s.peakMB }),
		}
	}
	return medians
}

func median[T cmp.Ordered](samples []sample, of func(sample) T) (middle T) {
	var values []T
	for _, s := range samples {
		values = append(values, of(s))
	}
	if slices.Sort(values); len(values) > 0 {
		middle = values[len(values)/2]
	}
	return middle
}

func spell(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d >= 100*time.Millisecond:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}

func megabytes(mb float64) string {
	if mb == 0 {
		return ""
	}
	return fmt.Sprintf("%.0f MB", mb)
}

func heading(title string, columns ...string) {
	fmt.Printf("\n%s\n\n", title)
	row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
