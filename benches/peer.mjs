// node peer.mjs REPORT: what `mutjury report` is compared with. Stryker's own library scores the report, and ten
// survivors are listed.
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
