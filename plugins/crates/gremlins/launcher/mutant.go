// Tries the mutant that Gremlins has written into the current folder.

package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
)

var compilerError = regexp.MustCompile(`\.go:\d+:\d+: `)

// The outcome goes into the report, so the exit code that Gremlins gets does not matter.
func (s *state) tryMutant() int {
	s.sendErrorsToProgress()
	if s.IsIntegration {
		// Gremlins then starts the tests in the top folder of its module.
		exitOnError(os.Chdir(sourceFolder))
	}
	result, isFound := s.findMutant()
	if !isFound || !s.isRunnable(result) {
		return 0
	}
	// Two of Gremlins' mutators turn the same `-` into `+`.
	if !s.claim("mutant " + string(toJSON(result))) {
		result.Status = "duplicate"
		s.showProgress(result)
		return 0
	}

	mutated, err := filepath.Abs(result.File)
	exitOnError(err)
	overlay := map[string]string{filepath.Join(s.Root, result.File): mutated}
	run := s.runTests([]string{result.File}, overlay)
	result.Status = statusOf(run)
	if failed := run.firstWith(testsFailed); failed != nil {
		result.Killer, result.KillerFile = failed.Killer, failed.KillerFile
	}
	if result.Status == "error" {
		os.Stderr.Write(run.output)
	}
	s.record(result)
	return 0
}

func statusOf(run testRun) string {
	switch {
	case run.hasPassed:
		return "survived"
	case run.firstWith(testsFailed) != nil:
		return "killed"
	case run.firstWith(testsTimedOut) != nil:
		return "timeout"
	case run.firstWith(testsGotSignal) == nil && compilerError.Match(run.output):
		return "unviable"
	}
	return "error"
}

// Gremlins does not say which mutant it has made, and it formats the file anew. So the operators of
// the file are compared with those of the original.
func (s *state) findMutant() (outcome, bool) {
	for file := range s.Runnable {
		original, mutated := readFile(s.original(file)), readFile(file)
		if bytes.Equal(original, mutated) {
			continue
		}
		before, after := operators(original), operators(mutated)
		for index := 0; index < len(before) && index < len(after); index++ {
			if found := before[index]; found.Replacement != after[index].Replacement {
				found.Replacement = after[index].Replacement
				return outcome{File: file, change: found}, true
			}
		}
	}
	return outcome{}, false
}

// Returns each token that Gremlins may replace, with its own text as the replacement.
func operators(source []byte) []change {
	file := token.NewFileSet().AddFile("", -1, len(source))
	var tokens scanner.Scanner
	tokens.Init(file, source, nil, 0)
	var found []change
	for {
		offset, kind, _ := tokens.Scan()
		switch kind {
		case token.EOF:
			return found
		case token.LPAREN, token.RPAREN, token.COMMA, token.SEMICOLON:
			// Formatting adds and removes these.
		default:
			if kind.IsOperator() || kind == token.BREAK || kind == token.CONTINUE {
				at := file.Position(offset)
				found = append(found, change{at.Line, at.Column, kind.String()})
			}
		}
	}
}

// Gremlins makes all mutants of a covered operator, even if only one of them is wanted.
func (s *state) isRunnable(mutant outcome) bool {
	anyReplacement := change{Line: mutant.Line, Column: mutant.Column}
	for _, runnable := range s.Runnable[mutant.File] {
		if runnable == mutant.change || runnable == anyReplacement {
			return true
		}
	}
	return false
}

// Of all processes that claim a name, only the first gets true, until it releases the name.
func (s *state) claim(name string) bool {
	err := os.Mkdir(s.claimFolder(name), 0700)
	// Windows refuses to create a folder that is just being removed.
	if os.IsExist(err) || os.IsPermission(err) {
		return false
	}
	exitOnError(err)
	return true
}

func (s *state) release(name string) {
	exitOnError(os.Remove(s.claimFolder(name)))
}

func (s *state) claimFolder(name string) string {
	return s.file(fmt.Sprintf("claim-%x", sha256.Sum256([]byte(name))))
}
