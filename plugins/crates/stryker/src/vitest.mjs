// A plugin that makes Stryker's first run fail if a test file fails as a whole, as one with a
// syntax error or a failing `beforeAll` does. Stryker's runner for Vitest looks only at single
// tests.
import { strykerPlugins as vitestPlugins } from "@stryker-mutator/vitest-runner";

// Stryker's `TestStatus.Failed`.
const FAILED = 1;

function firstError(task) {
  return task.result?.errors?.[0] ?? task.tasks?.map(firstError).find(Boolean);
}

function reportFailedFiles(runner) {
  const { dryRun } = runner;
  runner.dryRun = async (...options) => {
    const result = await dryRun.apply(runner, options);
    if (result.tests?.every((test) => test.status !== FAILED)) {
      for (const file of runner.ctx?.state.getFiles() ?? []) {
        if (file.result?.state !== "fail") continue;
        const failureMessage = firstError(file)?.message ?? "";
        const { name } = file;
        result.tests.push({ id: name, name, status: FAILED, failureMessage, timeSpentMs: 0 });
      }
    }
    return result;
  };
  return runner;
}

for (const plugin of vitestPlugins.filter(({ factory }) => factory)) {
  const { factory } = plugin;
  plugin.factory = (...services) => reportFailedFiles(factory(...services));
  plugin.factory.inject = factory.inject;
}

export const strykerPlugins = [];
