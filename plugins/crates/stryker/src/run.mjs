// The project's own configuration, narrowed to the targets. mutjury puts `job` above this line.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { posix, resolve } from "node:path";
import { pathToFileURL } from "node:url";

async function load(file) {
  if (file.endsWith(".json")) return JSON.parse(readFileSync(file, "utf8").replace(/^\uFEFF/, ""));
  return (await import(pathToFileURL(resolve(file)))).default;
}
const own = job.config ? await load(job.config) : {};

// What the project's list leaves of a file: all of it (""), some ranges (":5-7"), or nothing. It is undefined
// if no pattern speaks of the file.
function parts(file) {
  if (!own.mutate?.length) return [""];
  const matcher = createRequire(realpathSync(process.argv[1]))("minimatch");
  return own.mutate.reduce((kept, pattern) => {
    const [, removes, glob, range = ""] = pattern.match(/^(!?)(.*?)(:\d+(?::\d+)?-\d+(?::\d+)?)?$/s);
    const fromHere = posix.normalize(glob.replaceAll("\\", "/")).replace(`${process.cwd()}/`, "");
    if (!(matcher.minimatch ?? matcher)(file, fromHere, { nocomment: true, nonegate: true })) return kept;
    return removes ? [] : [...(kept ?? []), range];
  }, undefined);
}

const isInOtherPackage = (file) => {
  const above = posix.dirname(file);
  return above !== "." && (existsSync(`${above}/package.json`) || isInOtherPackage(above));
};

// Stryker puts its folder in front of each pattern as it is, where brackets would make it match nothing.
const folder = process.cwd().replace(/[[\]*?()]/g, "[$&]").replaceAll("{", "?");
const anchored = (pattern) => (folder === process.cwd() ? pattern : posix.join(folder, pattern));

const mutate = job.targets.flatMap(([file, pattern]) => (parts(file) ?? []).map((range) => anchored(pattern) + range));
// A package further down that the list does not speak of was not left out on purpose.
const settled = job.targets.filter(([file]) => parts(file) || !isInOtherPackage(file)).map(([, pattern]) => pattern);

export default {
  ...own,
  mutate,
  mutjury_comment: { mutate, settled },
  reporters: ["json", "progress-append-only"],
  jsonReporter: { fileName: job.report },
  thresholds: { ...own.thresholds, break: null },
  incremental: false,
  dryRunOnly: false,
  allowEmpty: false,
  // With only the related tests, a new file that none imports would end the run, and not count as uncovered.
  ...(own.testRunner === "vitest" && { vitest: { ...own.vitest, related: false } }),
};
