// Runs `go test` in the real module. Go builds the test program of each package, and has this
// program start it. So a failed test cannot be confused with a failed build, and the time limit
// does not include the build.

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"time"
)

// A test program may take this much longer than the coefficient allows, for a busy machine.
const extraTime = 5 * time.Second

type ending int

const (
	testsPassed ending = iota
	testsFailed
	testsTimedOut
	// The system stopped the program, perhaps because another one took all memory.
	testsGotSignal
)

// One run of `go test`.
type testRun struct {
	hasPassed bool
	output    []byte
	programs  []programRun
}

// One run of the test program of the package in a folder.
type programRun struct {
	Folder             string
	Time               time.Duration
	Ending             ending
	Killer, KillerFile string
}

// Runs the tests for these files. The overlay maps the path of a file to that of its replacement.
func (s *state) runTests(files []string, overlay map[string]string, options ...string) testRun {
	folder, err := os.MkdirTemp(s.Folder, "tests-")
	exitOnError(err)
	defer os.RemoveAll(folder)
	overlayFile := filepath.Join(folder, "overlay.json")
	writeFile(overlayFile, toJSON(map[string]interface{}{"Replace": overlay}))

	// `go vet` objects to some mutants, and Go would answer a repeated run from its cache.
	command := exec.Command(s.RealGo, "test", "-vet=off", "-count=1", "-failfast", "-timeout=0")
	wrapper := fmt.Sprintf("-exec=%s %s %s", quoted(s.Launcher), testProgramCommand, quoted(folder))
	// GOFLAGS may ask for coverage, with which Go ignores the overlay.
	command.Args = append(command.Args, wrapper, "-cover=false")
	command.Args = append(command.Args, s.tagOptions()...)
	command.Args = append(command.Args, options...)
	if s.IsIntegration {
		command.Args = append(command.Args, "./...")
	} else {
		command.Args = append(command.Args, packagesOf(files)...)
	}
	command.Dir = s.Root
	// In GOFLAGS, the overlay also reaches a test that builds a program of the module.
	flags := s.GoFlags + " " + quoted("-overlay="+overlayFile)
	command.Env = append(os.Environ(), "PWD="+s.Root, "PATH="+s.Path, "GOFLAGS="+flags)
	output, err := command.CombinedOutput()
	return testRun{exitCode(err) == 0, output, readProgramRuns(filepath.Join(folder, "programs"))}
}

func readProgramRuns(folder string) []programRun {
	// The folder does not exist if no program was started.
	entries, _ := os.ReadDir(folder)
	programs := make([]programRun, len(entries))
	for index, entry := range entries {
		readJSON(filepath.Join(folder, entry.Name()), &programs[index])
	}
	return programs
}

func (run testRun) firstWith(wanted ending) *programRun {
	for index := range run.programs {
		if run.programs[index].Ending == wanted {
			return &run.programs[index]
		}
	}
	return nil
}

// Runs a test program for `go test`, and leaves the result in the folder of that test run.
func (s *state) runTestProgram(runFolder string, words []string) int {
	folder, err := os.Getwd()
	exitOnError(err)
	// Tests that compete for a port, a file or a database would seem to kill the mutant.
	if !s.TestsMayOverlap {
		for !s.claim("tests") {
			time.Sleep(10 * time.Millisecond)
		}
		defer s.release("tests")
	}
	limit := context.Background()
	if unmutated, isKnown := s.TestTimes[folder]; isKnown {
		allowed := unmutated*time.Duration(s.TimeoutCoefficient) + extraTime
		var cancel context.CancelFunc
		limit, cancel = context.WithTimeout(limit, allowed)
		defer cancel()
	}

	// A process that a test leaves running would keep a pipe open.
	log, err := os.CreateTemp(runFolder, "output-")
	exitOnError(err)
	command := exec.CommandContext(limit, words[0], words[1:]...)
	command.Stdout, command.Stderr = log, log
	start := time.Now()
	err = command.Run()
	result := programRun{Folder: folder, Time: time.Since(start)}
	output := readEnd(log)
	switch {
	case err == nil:
		result.Ending = testsPassed
	case limit.Err() != nil:
		result.Ending = testsTimedOut
	case command.ProcessState == nil || !command.ProcessState.Exited():
		result.Ending = testsGotSignal
		output = append(output, err.Error()+"\n"...)
	default:
		result.Ending = testsFailed
		result.Killer, result.KillerFile = s.findKiller(folder, output)
	}
	writeFile(filepath.Join(runFolder, "programs", filepath.Base(log.Name())), toJSON(result))
	os.Stdout.Write(output)
	if err != nil {
		return 1
	}
	return 0
}

// Returns the last megabyte of a file. A mutant in an endless loop can print gigabytes.
func readEnd(file *os.File) []byte {
	about, err := file.Stat()
	exitOnError(err)
	length := about.Size()
	if length > 1<<20 {
		length = 1 << 20
	}
	end := make([]byte, length)
	_, err = file.ReadAt(end, about.Size()-length)
	exitOnError(err)
	return end
}

// An empty option would override the tags in GOFLAGS.
func (s *state) tagOptions() []string {
	if s.Tags == "" {
		return nil
	}
	return []string{"-tags=" + s.Tags}
}

// Returns the pattern that names the package of a file.
func packageOf(file string) string {
	if path.Dir(file) == "." {
		return "."
	}
	return "./" + path.Dir(file)
}

func packagesOf(files []string) []string {
	var patterns []string
	for _, file := range files {
		if !contains(patterns, packageOf(file)) {
			patterns = append(patterns, packageOf(file))
		}
	}
	return patterns
}
