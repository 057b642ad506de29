import { expect, test } from "vitest";
import { STORMS } from "../bench/storm/index.mjs";
import { runTriage } from "../support/run-triage.ts";
import { joiningTenants } from "../support/tenants.ts";

test("replay prints the same on one thread as on three", () => {
  // Enough that the other threads have started before the first has played it all.
  const events = [...STORMS.ordinary(15_000).events, ...joiningTenants()];
  const input = events.map((event) => JSON.stringify(event)).join("\n");
  const [one, three] = ["1", "3"].map((count) => runTriage(["replay", "--json", "--threads", count], { input }));
  expect([three.status, three.stderr]).toEqual([0, ""]);
  expect(JSON.parse(one.stdout).incidents.length).toBeGreaterThan(100);
  expect(three.stdout === one.stdout).toBe(true);
});

test.each([
  ["as it loads", "throw new Error('broken')", "broken"],
  ["without a word", "process.exit(0)", "it ended early"],
  [
    "for lack of memory",
    "for (const all = []; ; ) all.push(Array(1e6).fill(0.5))",
    "Worker terminated due to reaching memory limit",
  ],
])("a thread that fails %s ends the replay with one line", (_, fault, reason) => {
  const preload = `import { isMainThread } from "node:worker_threads"; if (!isMainThread) { ${fault} }`;
  const nodeArgs = ["--max-old-space-size=100", "--import", `data:text/javascript,${encodeURIComponent(preload)}`];
  const input = joiningTenants()
    .map((event) => JSON.stringify(event))
    .join("\n");
  const { status, stdout, stderr } = runTriage(["replay", "--threads", "2"], { input, nodeArgs });
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(new RegExp(`^triage: A thread of the replay failed: ${reason}.* Try --threads 1.\\n$`));
});

test("a number of threads that is none is bad usage", () => {
  const { status, stderr } = runTriage(["replay", "--threads", "0"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("It must be from 1 to 99.")]);
});
