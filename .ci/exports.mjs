// node exports.mjs SCHEMAS FOLDER...
// Checks each folder's `stryker` and `sarif` output with third-party tools. Stryker's library must compute the same
// score as the folder's `json` result, and both exports must match their published schemas. SARIF is checked only if
// the folder SCHEMAS contains its schema.
import assert from "node:assert";
import { existsSync, readFileSync } from "node:fs";
import Ajv from "ajv";
import Ajv04 from "ajv-draft-04";
import addFormats from "ajv-formats";
import { calculateMutationTestMetrics } from "mutation-testing-metrics";
import { schema as reportSchema } from "mutation-testing-report-schema";

const [schemas, ...folders] = process.argv.slice(2);
const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const published = (name) => (existsSync(`${schemas}/${name}`) ? [read(`${schemas}/${name}`)] : []);

function validate(schema, document) {
  const options = { strict: false, unicodeRegExp: false, logger: false };
  const ajv = addFormats(schema.$schema.includes("draft-04") ? new Ajv04(options) : new Ajv(options));
  assert(ajv.validate(schema, document), ajv.errorsText());
}

assert(folders.length > 0);
for (const folder of folders) {
  const [result, report, sarif] = ["json", "stryker", "sarif"].map((format) => read(`${folder}/${format}`));
  const { metrics } = calculateMutationTestMetrics(report).systemUnderTestMetrics;
  assert.deepEqual([metrics.totalDetected, metrics.totalValid], [result.detected, result.valid]);
  assert(Math.abs(metrics.mutationScore - result.score) < 0.01);

  [reportSchema, ...published("mutation-testing-report-schema.json")].forEach((schema) => validate(schema, report));
  const sarifSchemas = published("sarif-schema-2.1.0.json");
  sarifSchemas.forEach((schema) => validate(schema, sarif));
  console.log(`${result.score}% in both; SARIF ${sarifSchemas.length ? "fits its schema" : "was not checked"}`);
}
