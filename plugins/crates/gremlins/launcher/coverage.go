// Runs the unmutated tests, and decides from their coverage which mutants Gremlins is to make.

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"time"
)

// What `go list` says about a package.
type goPackage struct {
	ImportPath                string
	GoFiles, CgoFiles         []string
	TestGoFiles, XTestGoFiles []string
}

// Statements that a coverage profile counts together.
type block struct {
	start, end change
	hasRun     bool
}

var profileLine = regexp.MustCompile(`(?m)^(.+):(\d+)\.(\d+),(\d+)\.(\d+) \d+ (\d+)$`)

// Records the wanted mutants that no test reaches, and makes the others runnable. Returns whether
// the tests pass.
func (s *state) runUnmutatedTests(wanted map[string][]change) bool {
	var files []string
	total := 0
	for file, mutants := range wanted {
		files = append(files, file)
		total += len(mutants)
	}
	sort.Strings(files)
	fmt.Printf("mutants to try: %d\n", total)

	packages := s.listPackages(packagesOf(files))
	var builtFiles, testedFiles []string
	for _, file := range files {
		if own := packages[packageOf(file)]; own.builds(file) {
			builtFiles = append(builtFiles, file)
			if s.IsIntegration || own.hasTests() {
				testedFiles = append(testedFiles, file)
			}
		}
	}
	blocks, hasPassed := s.measureCoverage(testedFiles)
	if !hasPassed {
		return false
	}

	s.Runnable = map[string][]change{}
	for _, file := range files {
		fileBlocks := blocks[path.Join(packages[packageOf(file)].ImportPath, path.Base(file))]
		isBuilt, isTested := contains(builtFiles, file), contains(testedFiles, file)
		for _, mutant := range wanted[file] {
			if !isBuilt {
				s.record(outcome{File: file, change: mutant, Status: "not-built"})
			} else if !isTested || isUnreached(mutant, fileBlocks) {
				s.record(outcome{File: file, change: mutant, Status: "not-covered"})
			} else {
				s.Runnable[file] = append(s.Runnable[file], mutant)
			}
		}
	}
	return s.measureTestTimes()
}

// Returns the packages by the patterns that name them.
func (s *state) listPackages(patterns []string) map[string]goPackage {
	arguments := append([]string{"list", "-e", "-find", "-json"}, s.tagOptions()...)
	output := outputOf(s.RealGo, append(arguments, patterns...)...)
	decoder := json.NewDecoder(strings.NewReader(output))
	packages := map[string]goPackage{}
	for decoder.More() {
		var listed struct {
			goPackage
			Match []string
		}
		exitOnError(decoder.Decode(&listed))
		for _, pattern := range listed.Match {
			packages[pattern] = listed.goPackage
		}
	}
	return packages
}

func (p goPackage) builds(file string) bool {
	return contains(p.GoFiles, path.Base(file)) || contains(p.CgoFiles, path.Base(file))
}

func (p goPackage) hasTests() bool {
	return len(p.TestGoFiles) > 0 || len(p.XTestGoFiles) > 0
}

// Returns the blocks by import path and file name, and whether the tests pass.
func (s *state) measureCoverage(files []string) (map[string][]block, bool) {
	blocks := map[string][]block{}
	if len(files) == 0 {
		return blocks, true
	}
	profile := s.file("coverage")
	options := []string{"-coverprofile=" + profile}
	if s.IsIntegration {
		options = append(options, "-coverpkg="+strings.Join(packagesOf(files), ","))
	}
	run := s.runTests(files, nil, options...)
	os.Stdout.Write(run.output)
	if !run.hasPassed {
		return nil, false
	}
	for _, fields := range profileLine.FindAllStringSubmatch(string(readFile(profile)), -1) {
		start, end := position(fields[2], fields[3]), position(fields[4], fields[5])
		blocks[fields[1]] = append(blocks[fields[1]], block{start, end, fields[6] != "0"})
	}
	return blocks, true
}

// Runs the tests again, exactly as they will run for a mutant. A test that passes only once, or
// only with coverage, would otherwise kill every mutant. Returns whether the tests pass.
func (s *state) measureTestTimes() bool {
	if len(s.Runnable) == 0 {
		return true
	}
	run := s.runTests(s.runnableFiles(), nil)
	if !run.hasPassed {
		fmt.Printf("%sThe tests passed once, but not when they ran again.\n", run.output)
		return false
	}
	s.TestTimes = map[string]time.Duration{}
	for _, program := range run.programs {
		s.TestTimes[program.Folder] = program.Time
	}
	return true
}

// Go does not measure constants, the values of global variables or the conditions after `case`.
// Gremlins calls their mutants uncovered, so that no test could kill them. Here they are tried.
func isUnreached(mutant change, blocks []block) bool {
	isMeasured := false
	for _, b := range blocks {
		if !mutant.isBefore(b.start) && mutant.isBefore(b.end) {
			if b.hasRun {
				return false
			}
			isMeasured = true
		}
	}
	return isMeasured
}

// Gives Gremlins a profile that covers exactly the runnable mutants, and notes its settings.
func (s *state) answerCoverageRequest(arguments []string) int {
	s.Tags = optionValue(arguments, "-tags")
	s.IsIntegration = arguments[len(arguments)-1] == "./..."
	s.save()

	var profile strings.Builder
	profile.WriteString("mode: set\n")
	for file, mutants := range s.Runnable {
		for _, mutant := range mutants {
			at := fmt.Sprintf("%d.%d", mutant.Line, mutant.Column)
			fmt.Fprintf(&profile, "%s/%s:%s,%s 1 1\n", sourceFolder, file, at, at)
		}
	}
	writeFile(optionValue(arguments, "-coverprofile"), []byte(profile.String()))
	return 0
}

func position(line, column string) change {
	lineNumber, _ := strconv.Atoi(line)
	columnNumber, _ := strconv.Atoi(column)
	return change{Line: lineNumber, Column: columnNumber}
}

func (c change) isBefore(other change) bool {
	return c.Line < other.Line || (c.Line == other.Line && c.Column < other.Column)
}

func contains(items []string, wanted string) bool {
	for _, item := range items {
		if item == wanted {
			return true
		}
	}
	return false
}
