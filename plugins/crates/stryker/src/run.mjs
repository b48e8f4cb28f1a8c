// A configuration for Stryker: the project's own, limited to the targets of one run.
//
// mutjury defines `job` above this comment. `job.config` names the project's configuration file, if
// it has one. `job.targets` has a path and a pattern for each file. `job.report` is where to write.
// `job.narrowing` is null to try all mutants, or has the file for a `listing`, or has the `chosen`
// mutants of each file and the `reason` to ignore the others with. A mutant's name is its index
// among the mutants of its file.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { posix, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { afterInstrumenting, partialReport, untested, writeReport } from "./mutjury.hooks.mjs";

async function loadConfig(file) {
  if (file.endsWith(".json")) {
    return JSON.parse(readFileSync(file, "utf8").replace(/^\uFEFF/, ""));
  }
  return (await import(pathToFileURL(resolve(file)))).default;
}
const projectConfig = job.config ? await loadConfig(job.config) : {};

// Matches a glob with the copy of minimatch that Stryker itself uses.
function matches(file, glob) {
  const library = createRequire(realpathSync(process.argv[1]))("minimatch");
  const minimatch = library.minimatch ?? library;
  const relativeGlob = relative(".", glob.replaceAll("\\", "/")).replaceAll("\\", "/");
  return minimatch(file, relativeGlob, { nocomment: true, nonegate: true });
}

// Returns the parts of a file that the project's `mutate` list selects. A part is "" for the
// complete file, or a line range such as ":5-7". The list is empty if the project excludes the
// file, and undefined if no pattern matches the file.
function selectedParts(file) {
  if (!projectConfig.mutate?.length) return [""];
  let parts;
  for (const pattern of projectConfig.mutate) {
    const [, isExclusion, glob, range = ""] = pattern.match(
      /^(!?)(.*?)(:\d+(?::\d+)?-\d+(?::\d+)?)?$/s,
    );
    if (matches(file, glob)) {
      parts = isExclusion ? [] : [...(parts ?? []), range];
    }
  }
  return parts;
}

function isInNestedPackage(file) {
  const folder = posix.dirname(file);
  return folder !== "." && (existsSync(`${folder}/package.json`) || isInNestedPackage(folder));
}

// Stryker puts the working folder in front of each relative pattern without escaping it. If the
// folder has brackets in its path, the pattern then matches nothing, so it is made absolute here.
function withEscapedFolder(pattern) {
  const escaped = process.cwd().replace(/[[\]*?()]/g, "[$&]").replaceAll("{", "?");
  return escaped === process.cwd() ? pattern : posix.join(escaped, pattern);
}

const mutate = [];
// The targets that are either mutated or deliberately excluded. A file in a nested package that no
// pattern matches is neither, because the project's list may not be meant for that package.
const settled = [];
for (const [file, pattern] of job.targets) {
  const parts = selectedParts(file);
  for (const range of parts ?? []) {
    mutate.push(withEscapedFolder(pattern) + range);
  }
  if (parts !== undefined || !isInNestedPackage(file)) {
    settled.push(pattern);
  }
}

const config = {
  ...projectConfig,
  mutate,
  // Stryker copies its configuration into the report, where mutjury reads this key.
  mutjury_comment: { mutate, settled },
  appendPlugins: [...(projectConfig.appendPlugins ?? []), "./mutjury.hooks.mjs"],
  // mutjury's reporter adds to the report before the other one writes it.
  reporters: ["mutjury", "json"],
  jsonReporter: { fileName: job.report },
  thresholds: { ...projectConfig.thresholds, break: null },
  incremental: false,
  dryRunOnly: false,
  allowEmpty: false,
};
// If Jest or Vitest ran only the related tests, a new file that no test imports would end the run.
// Its mutants should count as survivors instead. The other runners always run all tests.
const runnerOption = process.argv.join(" ").match(/ --testRunner[= ](\S+)/);
const testRunner = runnerOption?.[1] ?? projectConfig.testRunner;
if (testRunner === "jest") {
  config.jest = { ...projectConfig.jest, enableFindRelatedTests: false };
}
if (testRunner === "vitest" && !job.narrowing?.listing) {
  // Older runners for Vitest run all tests, and refuse the option.
  const runner = await import("@stryker-mutator/vitest-runner").catch(() => undefined);
  const options = runner?.strykerValidationSchema?.properties?.vitest?.properties;
  if (!options || "related" in options) {
    config.vitest = { ...projectConfig.vitest, related: false };
  }
  if (job.isOnlyTestRun) config.appendPlugins.push("./mutjury.vitest.mjs");
}
if (job.jobs) {
  config.concurrency = job.jobs;
}

partialReport.file = job.report;
for (const [name] of job.targets) {
  partialReport.sources.push({ name, content: readFileSync(name, "utf8") });
}

function writeListing(files) {
  for (const file of files.values()) {
    file.mutants = file.mutants.map(untested);
  }
  // Options on the command line, or `ignorePatterns`, can keep Stryker from seeing a target.
  const isUnseen = ([file]) => selectedParts(file)?.length > 0 && !files.has(file);
  const unseen = job.targets.filter(isUnseen).map(([, pattern]) => pattern);
  const mutjury_comment = { mutate, settled: settled.filter((file) => !unseen.includes(file)) };
  writeReport(job.narrowing.listing, files, { mutate, mutjury_comment });
  process.exit(0);
}

function ignoreAllButChosen(files) {
  const chosenByFile = new Map(job.narrowing.chosen);
  for (const [path, { mutants }] of files) {
    const chosen = new Set(chosenByFile.get(path));
    for (const [index, mutant] of mutants.entries()) {
      if (!mutant.status && !chosen.has(String(index))) {
        Object.assign(mutant, { status: "Ignored", statusReason: job.narrowing.reason });
      }
    }
  }
}

if (job.narrowing?.listing) {
  // If the listing is never written, this keeps Stryker from going on to try every mutant.
  config.dryRunOnly = true;
  // Plugins are slow to load, and only an ignorer can affect the listing.
  if (!projectConfig.ignorers?.length) {
    Object.assign(config, { plugins: [], appendPlugins: [], reporters: [] });
  }
  await afterInstrumenting(writeListing);
} else if (job.narrowing) {
  await afterInstrumenting(ignoreAllButChosen);
}
export default config;
