// The course of a run: Gremlins lists its mutants, the unmutated tests run, and Gremlins makes the
// mutants that are wanted and that a test may reach.

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// These override the settings that could make Gremlins skip mutants or fail. Gremlins' time limit
// is set so high that it never applies, because it includes the build.
var fixedOptions = []string{
	"--diff=",
	"--silent=false",
	"--threshold-efficacy=0",
	"--threshold-mcover=0",
	"--timeout-coefficient=100000000",
}

func launch(jobFile string, gremlins []string) int {
	s := newState(jobFile)
	defer os.RemoveAll(s.Folder)
	if !haveValidSyntax(s.files()) {
		return testsAreRed()
	}
	s.createModule()

	listing := s.list(gremlins)
	s.startReport(listing)
	wanted := s.wantedMutants(listing)
	if len(wanted) == 0 {
		return 0
	}

	// The listing has added Gremlins' settings to the state.
	s = loadState()
	s.disableWorkspaceIfModuleIsUnlisted()
	stopPrinting := s.printProgress()
	defer stopPrinting()
	if !s.runUnmutatedTests(wanted) {
		return testsAreRed()
	}
	if len(s.Runnable) > 0 {
		s.runGremlins(gremlins, "--dry-run=false", "--output=")
		return s.checkTestsAfterMutants()
	}
	return 0
}

// All mutants are tested in one folder. If a test that was stopped left something behind there, the
// tests may have failed for every later mutant. Returns the exit code.
func (s *state) checkTestsAfterMutants() int {
	run := s.runTests(s.runnableFiles(), nil)
	if run.hasPassed {
		return 0
	}
	// With the prefix, mutjury quotes the message and not a line of the tests' output.
	for _, line := range strings.Split(string(run.output), "\n") {
		fmt.Println("|", line)
	}
	fmt.Println("error: the unmutated tests passed before the mutants and fail after them, so the " +
		"kills cannot be trusted; make the tests independent of what an earlier run left behind")
	return 1
}

// Prints the message that the plugin knows, and returns the exit code.
func testsAreRed() int {
	fmt.Println("mutjury: the unmutated tests do not pass")
	return 1
}

func newState(jobFile string) *state {
	s := &state{Path: os.Getenv("PATH")}
	readJSON(jobFile, &s.job)
	// A test that checks all Go files of the project must not find this program's source.
	exitOnError(os.RemoveAll(filepath.Dir(jobFile)))

	var err error
	s.Root, err = os.Getwd()
	exitOnError(err)
	s.Launcher, err = os.Executable()
	exitOnError(err)
	s.RealGo, err = exec.LookPath("go")
	exitOnError(err)
	s.Folder, err = os.MkdirTemp("", "mutjury-gremlins-")
	exitOnError(err)
	s.Report = filepath.Join(s.Root, s.Report)
	s.GoFlags = outputOf(s.RealGo, "env", "-json=false", "GOFLAGS")
	exitOnError(os.Setenv(folderVariable, s.Folder))
	return s
}

// Gremlins ignores a syntax error, and finds no mutants in the code that it could not parse.
func haveValidSyntax(files []string) bool {
	for _, file := range files {
		if isBuilt, err := build.Default.MatchFile(filepath.Split(file)); err == nil && !isBuilt {
			continue
		}
		if _, err := parser.ParseFile(token.NewFileSet(), file, nil, 0); err != nil {
			fmt.Println(err)
			return false
		}
	}
	return true
}

// Creates the module that Gremlins is given. Gremlins removes a module's name from anywhere in a
// path, so this name is one that no folder has.
func (s *state) createModule() {
	writeFile(s.file("module", "go.mod"), []byte("module mutjury.invalid\n"))
	exitOnError(os.Mkdir(s.file("module", sourceFolder), 0700))
	for _, file := range s.files() {
		writeFile(s.original(file), readFile(file))
	}
}

// Returns the report of a dry run.
func (s *state) list(gremlins []string) []byte {
	report := s.file("listing.json")
	output := s.runGremlins(gremlins, "--dry-run=true", "--output="+report)
	// Gremlins also exits 0 without a report if it is interrupted.
	if bytes.Contains(output, []byte("\nNo results to report.")) {
		return []byte(`{"files":[]}`)
	}
	return readFile(report)
}

// Returns Gremlins' output. It is shown only after a failure, because its statuses mean little:
// it calls each mutant that is not wanted uncovered.
func (s *state) runGremlins(gremlins []string, options ...string) []byte {
	s.save()
	s.putLauncherOnPath()
	command := exec.Command(gremlins[0], gremlins[1:]...)
	command.Args = append(command.Args, fixedOptions...)
	command.Args = append(command.Args, options...)
	command.Args = append(command.Args, s.file("module", sourceFolder))
	output, err := command.CombinedOutput()
	if err != nil {
		os.Stderr.Write(output)
		os.Exit(exitCode(err))
	}
	return output
}

// Returns the mutants to try, by file.
func (s *state) wantedMutants(listing []byte) map[string][]change {
	var report struct {
		Files []struct {
			Name      string `json:"file_name"`
			Mutations []change
		}
	}
	exitOnError(json.Unmarshal(listing, &report))
	listed := map[string][]change{}
	for _, file := range report.Files {
		listed[file.Name] = file.Mutations
	}

	wanted := map[string][]change{}
	for _, file := range s.WholeFiles {
		if len(listed[file]) > 0 {
			wanted[file] = listed[file]
		}
	}
	for file, chosen := range s.Chosen {
		if len(chosen) > 0 {
			wanted[file] = chosen
		}
	}
	return wanted
}

// Go refuses to test a module that is below a `go.work` which does not list it.
func (s *state) disableWorkspaceIfModuleIsUnlisted() {
	root, err := os.Stat(s.Root)
	exitOnError(err)
	modules := outputOf(s.RealGo, "list", "-m", "-json=false", "-f={{.Dir}}")
	for _, module := range strings.Split(modules, "\n") {
		if folder, err := os.Stat(module); err == nil && os.SameFile(folder, root) {
			return
		}
	}
	exitOnError(os.Setenv("GOWORK", "off"))
}
