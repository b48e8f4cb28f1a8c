// This program starts Gremlins, and takes the place of `go` on Gremlins' PATH.
//
// Gremlins takes every failure of `go test` for a kill: a mutant that does not compile, a package
// whose name it guessed wrong, or a file that its copy of the module lacks. So Gremlins gets a
// module with only the files to mutate. When it asks for the tests of a mutant, this program runs
// them in the real module, with the mutated file as an overlay, and records what happened.
//
// The program is built with the project's own version of Go, so it uses no newer features than
// those of Go 1.18's library and Go 1.12's language.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// The first arguments with which mutjury, or this program itself, starts this program.
const (
	launchCommand      = "mutjury-launch"
	testProgramCommand = "mutjury-run-test-program"
	withPathCommand    = "mutjury-with-path"
)

func main() {
	arguments := os.Args[1:]
	if len(arguments) > 2 && arguments[0] == launchCommand {
		os.Exit(launch(arguments[1], arguments[2:]))
	}
	os.Exit(loadState().dispatch(arguments))
}

func (s *state) dispatch(arguments []string) int {
	if len(arguments) < 2 {
		return runAttached(s.RealGo, arguments...)
	}
	rest := arguments[1:]
	switch {
	case arguments[0] == testProgramCommand:
		return s.runTestProgram(rest[0], rest[1:])
	case arguments[0] == "mod" && rest[0] == "download":
		// The tests download the modules that they need.
		return 0
	case arguments[0] == "test" && optionValue(rest, "-coverprofile") != "":
		return s.answerCoverageRequest(rest)
	case arguments[0] == "test":
		return s.tryMutant()

	// `go tool` and `go run` would start Gremlins with the real `go` first on its PATH.
	case arguments[0] == "tool":
		program := outputOf(s.RealGo, "tool", "-n", rest[0])
		return runAttached(program, rest[1:]...)
	case arguments[0] == "run":
		wrapper := "-exec=" + quoted(s.Launcher) + " " + withPathCommand
		return runAttached(s.RealGo, append([]string{"run", wrapper}, rest...)...)
	case arguments[0] == withPathCommand:
		s.putLauncherOnPath()
		return runAttached(rest[0], rest[1:]...)
	}
	return runAttached(s.RealGo, arguments...)
}

// Runs a program with this program's output, and returns its exit code.
func runAttached(program string, arguments ...string) int {
	command := exec.Command(program, arguments...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	return exitCode(command.Run())
}

// Returns what a program prints. The program must succeed.
func outputOf(program string, arguments ...string) string {
	command := exec.Command(program, arguments...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	exitOnError(err)
	return strings.TrimSpace(string(output))
}

// The code is -1 if a signal ended the program.
func exitCode(err error) int {
	var exit *exec.ExitError
	if errors.As(err, &exit) {
		return exit.ExitCode()
	}
	exitOnError(err)
	return 0
}

func exitOnError(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func optionValue(arguments []string, option string) string {
	for index := 1; index < len(arguments); index++ {
		if arguments[index-1] == option {
			return arguments[index]
		}
	}
	return ""
}

// Quotes a word for `-exec` or GOFLAGS, which know no escapes.
func quoted(word string) string {
	if strings.Contains(word, `"`) {
		return "'" + word + "'"
	}
	return `"` + word + `"`
}
