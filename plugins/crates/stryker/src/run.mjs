// A configuration for Stryker: the project's own, limited to the targets of one run.
//
// mutjury defines `job` above this comment. `job.config` names the project's configuration file, if
// it has one. `job.targets` has a path and a pattern for each file. `job.report` is where to write.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { posix, resolve } from "node:path";
import { pathToFileURL } from "node:url";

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
  const relativeGlob = posix.normalize(glob.replaceAll("\\", "/")).replace(`${process.cwd()}/`, "");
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
  reporters: ["json", "progress-append-only"],
  jsonReporter: { fileName: job.report },
  thresholds: { ...projectConfig.thresholds, break: null },
  incremental: false,
  dryRunOnly: false,
  allowEmpty: false,
};
if (projectConfig.testRunner === "vitest") {
  // If Vitest ran only the related tests, a new file that no test imports would end the run. Its
  // mutants should count as uncovered instead.
  config.vitest = { ...projectConfig.vitest, related: false };
}
export default config;
