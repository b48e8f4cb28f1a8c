#!/usr/bin/env node
// Starts the program in this platform's package, and ends as it does.
const { spawn } = require("node:child_process");
const { signals } = require("node:os").constants;

const holder = `@mutjury/${process.platform}-${process.arch}`;

function refuse(cause) {
  console.error(`error: ${cause}`);
  process.exit(2);
}

function locate() {
  try {
    return require.resolve(`${holder}/mutjury${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    refuse(`the package ${holder}, which holds the program, is not installed; install it, and do not omit optional dependencies`);
  }
}

// `mutjury run` needs these to end its engines and remove its copy. On Windows the console sends them to it directly,
// and passing one on would kill it.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => process.platform === "win32" || child.kill(signal));
}

const child = spawn(locate(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => refuse(`cannot start the program in ${holder}: ${error.message}; install it again`));
// A program that was killed has no code, and Node would make that a success.
child.on("exit", (code, signal) => process.exit(code ?? 128 + signals[signal]));
