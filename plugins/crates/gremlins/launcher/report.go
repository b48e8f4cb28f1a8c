// Writes the report, which has Gremlins' listing on its first line and then one for each outcome.

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
)

// The result of one mutant, as a line of the report.
type outcome struct {
	File string `json:"file"`
	change
	Status     string `json:"status"`
	Killer     string `json:"killer,omitempty"`
	KillerFile string `json:"killer_file,omitempty"`
}

func (s *state) startReport(listing json.RawMessage) {
	firstLine := toJSON(map[string]json.RawMessage{"listing": listing})
	writeFile(s.Report, append(firstLine, '\n'))
}

func (s *state) record(result outcome) {
	appendLine(s.Report, string(toJSON(result)))
	s.showProgress(result)
}

func (s *state) showProgress(result outcome) {
	place := fmt.Sprintf("%q:%d:%d", result.File, result.Line, result.Column)
	line := fmt.Sprintln("mutant", result.Status, place, result.Replacement, result.Killer)
	appendLine(s.file("progress"), strings.TrimSpace(line))
}

func (s *state) sendErrorsToProgress() {
	progress, err := os.OpenFile(s.file("progress"), os.O_WRONLY|os.O_APPEND, 0)
	exitOnError(err)
	os.Stderr = progress
}

// Copies what is appended to the progress file to the output, until the returned function is
// called. Gremlins discards the output of the processes that try its mutants.
func (s *state) printProgress() func() {
	writeFile(s.file("progress"), nil)
	progress, err := os.Open(s.file("progress"))
	exitOnError(err)
	stop := make(chan bool)
	go func() {
		for {
			select {
			case <-stop:
				return
			case <-time.After(100 * time.Millisecond):
				io.Copy(os.Stdout, progress)
			}
		}
	}()
	return func() {
		stop <- true
		io.Copy(os.Stdout, progress)
		progress.Close()
	}
}
