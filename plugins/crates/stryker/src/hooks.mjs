// What mutjury adds to a run of Stryker: a way to list and choose mutants, and a reporter that
// shows progress and keeps the results of a run that is stopped.
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";

const root = process.cwd();

// Calls `action` with the files of a report, once Stryker has made its mutants and before it runs
// any test. No plugin of Stryker's can do that: an ignorer cannot tell apart the mutants of one
// node, and a reporter hears of mutants only after the tests have run. If another version of
// Stryker never calls this, there is no listing, and mutjury gives it whole files.
export async function afterInstrumenting(action) {
  const require = createRequire(realpathSync(process.argv[1]));
  // In older versions, `require` can resolve only the manifest.
  const manifest = require.resolve("@stryker-mutator/instrumenter/package.json");
  const module = await import(new URL(require(manifest).main, pathToFileURL(manifest)));
  const { instrument } = module.Instrumenter.prototype;
  module.Instrumenter.prototype.instrument = async function (sources, ...options) {
    const result = await instrument.call(this, sources, ...options);
    action(byFile(sources, result.mutants));
    return result;
  };
}

function byFile(sources, mutants) {
  const pathOf = (name) => relative(root, name).replaceAll(sep, "/");
  const files = new Map();
  for (const { name, content } of sources) {
    files.set(pathOf(name), { source: content, mutants: [] });
  }
  for (const mutant of mutants) {
    files.get(pathOf(mutant.fileName))?.mutants.push(mutant);
  }
  return files;
}

// Stryker counts lines and columns from 0 until it reports a mutant, and from 1 in reports.
export function untested(mutant) {
  const position = ({ line, column }) => ({ line: line + 1, column: column + 1 });
  const { start, end } = mutant.location;
  const location = { start: position(start), end: position(end) };
  return { ...mutant, location, status: mutant.status ?? "Pending" };
}

export function writeReport(file, files, config) {
  mkdirSync(dirname(resolve(root, file)), { recursive: true });
  const report = { schemaVersion: "1.0", files: Object.fromEntries(files), config };
  writeFileSync(resolve(root, file), JSON.stringify(report));
}

// The wrapper sets `file`, and `sources` to the name and content of each target.
export const partialReport = { file: "", sources: [] };

class Reporter {
  // The mutants that are to be tested, by id.
  mutants = new Map();
  tested = 0;
  // The names of the tests whose id a test in another file has too.
  ambiguousNames = new Set();

  // Stryker writes its own report only at the end, and exits at once on a signal.
  writePartialReport = () => {
    writeReport(partialReport.file, byFile(partialReport.sources, this.mutants.values()));
  };

  onDryRunCompleted({ result }) {
    const fileById = new Map();
    for (const { id, name, fileName } of result.tests) {
      if (fileById.has(id) && fileById.get(id) !== fileName) this.ambiguousNames.add(name);
      fileById.set(id, fileName);
    }
  }

  onMutationTestingPlanReady({ mutantPlans }) {
    for (const { plan, mutant } of mutantPlans) {
      if (plan === "Run") this.mutants.set(mutant.id, untested(mutant));
    }
    process.on("exit", this.writePartialReport);
  }

  onMutantTested({ id, status }) {
    if (!this.mutants.has(id)) return;
    this.mutants.get(id).status = status;
    this.tested += 1;
    console.log(`Mutants tested: ${this.tested} of ${this.mutants.size}`);
  }

  onMutationTestReportReady(report) {
    process.off("exit", this.writePartialReport);
    this.markAmbiguousTests(report);
  }

  // Jest and Mocha know a test by its name alone. Of tests with the same name, Stryker reports only
  // the last, whichever of them killed a mutant. Listing it without a file as well keeps mutjury
  // from taking its file for the killer's.
  markAmbiguousTests(report) {
    if (this.ambiguousNames.size === 0) return;
    const { "": withoutFile, ...files } = report.testFiles;
    const tests = Object.values(files).flatMap((file) => file.tests);
    const ambiguous = tests.filter(({ name }) => this.ambiguousNames.has(name));
    report.testFiles = { "": { tests: [...(withoutFile?.tests ?? []), ...ambiguous] }, ...files };
  }
}

export const strykerPlugins = [{ kind: "Reporter", name: "mutjury", injectableClass: Reporter }];
