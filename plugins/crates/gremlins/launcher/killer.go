// Finds the test that killed a mutant, and its file.

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Subtests are indented. With `-json`, a control character starts the line.
var failedTest = regexp.MustCompile(`(?m)^\x16?--- FAIL: ([\pL\pN_]+) \(`)

// Returns the first test that failed in the package in this folder, and its file from the module's
// folder. Each is empty if it is in doubt.
func (s *state) findKiller(folder string, output []byte) (string, string) {
	found := failedTest.FindSubmatch(output)
	if found == nil {
		return "", ""
	}
	test := string(found[1])
	names := filesThatDeclare(folder, test)
	if len(names) != 1 {
		return test, ""
	}
	// A test may only start a suite whose checks are in other files. So the failure must name the
	// file, which that of an example never does. Ginkgo names the file that starts it, too.
	place := regexp.MustCompile(`[\s/]` + regexp.QuoteMeta(names[0]) + `:\d`)
	isGinkgo := bytes.Contains(output, []byte("Running Suite: "))
	if !strings.HasPrefix(test, "Example") && (isGinkgo || !place.Match(output)) {
		return test, ""
	}
	file, err := filepath.Rel(s.Root, filepath.Join(folder, names[0]))
	if err != nil {
		return test, ""
	}
	return test, filepath.ToSlash(file)
}

// Files for different systems may each declare a test of one name.
func filesThatDeclare(folder, test string) []string {
	var names []string
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		source, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		if bytes.Contains(source, []byte("\nfunc "+test+"(")) {
			names = append(names, entry.Name())
		}
	}
	return names
}
