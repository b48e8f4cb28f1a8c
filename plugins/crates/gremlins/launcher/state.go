// What the processes of one run share, through the files of a temporary folder.

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"
)

const folderVariable = "MUTJURY_GREMLINS_FOLDER"

// The folder of Gremlins' module that contains the files to mutate. Because it is not the module's
// top folder, Gremlins' request for coverage shows whether `integration` is on.
const sourceFolder = "source"

// The request of the plugin. Paths start at the module's folder, and use `/`.
type job struct {
	Report string
	// The files of which all mutants are tried.
	WholeFiles []string
	// The other files to list, each with the mutants to try.
	Chosen map[string][]change
	// A mutant may take this many times as long as the unmutated tests.
	TimeoutCoefficient int
	// Whether several test programs may run at once. Builds always may.
	TestsMayOverlap bool
}

// Returns all files that Gremlins lists.
func (j job) files() []string {
	files := append([]string{}, j.WholeFiles...)
	for file := range j.Chosen {
		files = append(files, file)
	}
	return files
}

// A mutant in a known file. The column counts bytes. An empty replacement stands for any.
type change struct {
	Line        int    `json:"line"`
	Column      int    `json:"column"`
	Replacement string `json:"replacement"`
}

type state struct {
	job
	// The temporary folder.
	Folder string
	// The folder of the real module.
	Root     string
	Launcher string
	RealGo   string
	// PATH and GOFLAGS as the user has them.
	Path    string
	GoFlags string

	// Gremlins' own settings, wherever it read them from.
	Tags          string
	IsIntegration bool

	// The mutants that a test may reach, by file.
	Runnable map[string][]change
	// How long the unmutated tests take, by the folder of their package.
	TestTimes map[string]time.Duration
}

func (s *state) runnableFiles() []string {
	var files []string
	for file := range s.Runnable {
		files = append(files, file)
	}
	return files
}

func loadState() *state {
	s := &state{}
	readJSON(filepath.Join(os.Getenv(folderVariable), "state.json"), s)
	return s
}

func (s *state) save() {
	writeFile(s.file("state.json"), toJSON(s))
}

// Returns the path of a file in the temporary folder.
func (s *state) file(names ...string) string {
	return filepath.Join(s.Folder, filepath.Join(names...))
}

// Returns the path of the unmutated copy that Gremlins is given of a file.
func (s *state) original(file string) string {
	return s.file("module", sourceFolder, file)
}

func (s *state) putLauncherOnPath() {
	exitOnError(os.Setenv("PATH", filepath.Dir(s.Launcher)+string(os.PathListSeparator)+s.Path))
}

func readFile(path string) []byte {
	content, err := os.ReadFile(path)
	exitOnError(err)
	return content
}

func writeFile(path string, content []byte) {
	exitOnError(os.MkdirAll(filepath.Dir(path), 0700))
	exitOnError(os.WriteFile(path, content, 0600))
}

// The line is written in one piece, because other processes append to the same file.
func appendLine(path string, line string) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0600)
	exitOnError(err)
	_, err = file.WriteString(line + "\n")
	exitOnError(err)
	exitOnError(file.Close())
}

func readJSON(path string, value interface{}) {
	exitOnError(json.Unmarshal(readFile(path), value))
}

func toJSON(value interface{}) []byte {
	text, err := json.Marshal(value)
	exitOnError(err)
	return text
}
