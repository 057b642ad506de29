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

test("a number of threads that is none is bad usage", () => {
  const { status, stderr } = runTriage(["replay", "--threads", "0"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("It must be from 1 to 99.")]);
});
