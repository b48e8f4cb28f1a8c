#!/usr/bin/env node
// Starts the mutjury program from this platform's npm package, and exits with the program's exit code.
const { spawn } = require("node:child_process");
const { signals } = require("node:os").constants;

const platformPackage = `@mutjury/${process.platform}-${process.arch}`;

function fail(cause) {
  console.error(`error: ${cause}`);
  process.exit(2);
}

function findProgram() {
  try {
    return require.resolve(`${platformPackage}/mutjury${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    fail(
      `the package ${platformPackage}, which contains the program, is not installed; ` +
        "install it, and do not omit optional dependencies",
    );
  }
}

// Forward these signals, so that `mutjury run` can stop its engines and remove its copy. On Windows the console sends
// them to the program directly, and forwarding one would kill the program at once.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => {
    if (process.platform !== "win32") child.kill(signal);
  });
}

const child = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => {
  fail(`cannot start the program in ${platformPackage}: ${error.message}; install it again`);
});
// A program that a signal killed has no exit code, and Node would turn that into exit code 0.
child.on("exit", (code, signal) => process.exit(code ?? 128 + signals[signal]));
