// node peer.mjs REPORT: the program that the benchmark compares `mutjury report` with. It scores the report with
// Stryker's own library, and lists ten survivors.
import { readFile } from "node:fs/promises";
import { calculateMetrics } from "mutation-testing-metrics";

const { files } = JSON.parse(await readFile(process.argv[2], "utf8"));
const { totalDetected, totalValid } = calculateMetrics(files).metrics;
console.log(`${totalDetected}/${totalValid}`);

const survivors = [];
for (const [path, { mutants }] of Object.entries(files)) {
  for (const { status, location } of mutants) {
    if (status === "Survived") survivors.push(`${path}:${location.start.line}`);
  }
}
console.log(survivors.slice(0, 10).join("\n"));
