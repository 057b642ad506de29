import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import monitoring from "../../../infra/monitoring.cjs";
import { DEFAULT_FLEET } from "../../../lib/cli/cost/assumptions.ts";
import { ALARMS, billFor } from "../../../lib/cli/cost/bill.ts";
import { measure } from "../../../lib/cli/cost/measure.ts";
import { itemBytes, meteredTable } from "../../../lib/cli/cost/metered-table.ts";
import { noUsage } from "../../../lib/cli/cost/prices.ts";
import { isEvent, trafficOf } from "../../../lib/cli/cost/traffic.ts";
import { hours, minutes } from "../../../lib/core/time.ts";

function metered(scale = 1) {
  const charges = [];
  const table = meteredTable(scale).chargedTo((charge) => charges.push(charge));
  return { table, used: (unit: string) => charges.splice(0).map((charge) => charge[unit]) };
}
/** Text that takes about this many bytes once it is packed. */
const noise = (bytes: number) => createHash("shake256", { outputLength: bytes }).digest("base64");
const row = (sort: string, bytes: number, stamp?: string, partition = "p") => ({
  partition,
  sort,
  value: noise(bytes),
  stamp,
});

test("an item's size counts names, UTF-8 and packed digits", () => {
  expect(itemBytes({ pk: { S: "é" }, ttl: { N: "1767571200" } })).toBe(2 + 2 + 3 + 6);
  expect(itemBytes({ packed: { B: new Uint8Array(9) } })).toBe(6 + 9);
});

test("a write costs the larger of the old item and the new, even when its condition fails", async () => {
  const { table, used } = metered();
  await table.put(row("a", 2500, "2"), { if: "newer" });
  expect(await table.put(row("a", 10, "1"), { if: "newer" })).toBe(false);
  await table.put(row("a", 10));
  await table.delete(row("a", 0));
  expect(used("writeUnits")).toEqual([3, 3, 3, 1]);
});

test("a work item's due time is written to the index too, twice when it moves", async () => {
  const { table, used } = metered();
  await table.enqueue("p", "first", 1);
  await table.enqueue("p", "second", 2);
  await table.enqueueBy("p", "later", 5);
  await table.lease("p", "early", 0, 9);
  await table.release(await table.lease("p", "worker", 2, 9), undefined);
  expect(used("writeUnits")).toEqual([2, 3, 1, 1, 1, 2]);
});

test("a query is rounded up once, and one across the fleet is as large as the fleet", async () => {
  const { table, used } = metered(100);
  for (const partition of ["p", "feeds"])
    for (const sort of "abc") await table.put(row(sort, 2000, undefined, partition));
  used("writeUnits");
  await table.query("p", "");
  await table.count("feeds", "");
  await table.get(row("absent", 0));
  expect(used("readUnits")).toEqual([2, expect.closeTo(153, -1), 1]);
});

test("a cluster writes at the rate asked for, most of it routine, and a fault repeats at the kubelet's rate", () => {
  const late = trafficOf(0, DEFAULT_FLEET, 0, hours(36)).filter(
    (change) => isEvent(change) && change.at >= hours(24) && change.at < hours(36),
  );
  expect(late.length / 12 / DEFAULT_FLEET.eventsPerHour).toBeCloseTo(1, 1);
  // Four failing pods write twelve times an hour each, after their first bursts.
  const warnings = late.filter(({ object }) => /^(BackOff|FailedMount)$/.test(object.reason));
  expect(warnings.length / 12).toBeGreaterThan(48);
  expect(warnings.length / 12).toBeLessThan(60);
});

test("an idle agent sends a heartbeat in two minutes, an idle exporter nothing, and faults are posted", async () => {
  const idle = { clusters: 1, eventsPerHour: 0, failingPercent: 0 };
  const beating = await measure(idle, "agent", minutes(10), hours(1));
  expect(beating).toMatchObject({ messages: 0, posts: 0, usage: { gateway: { writeUnits: 30 }, ingest: noUsage() } });
  expect(await measure(idle, "exporter", minutes(10), hours(1))).toMatchObject({ usage: { gateway: noUsage() } });
  expect(await measure({ ...idle, failingPercent: 1 }, "exporter", 0, hours(6))).toMatchObject({ posts: 1 });
});

test("the bill grows with the fleet, but for the sweep and what stands idle", () => {
  const used = { ...noUsage(), writeUnits: 1000 };
  const usage = { gateway: noUsage(), ingest: used, work: noUsage(), sweep: used };
  const sample = { clusters: 2, span: hours(1), events: 2000, messages: 0, posts: 0, storedBytes: 0, usage };
  const bill = billFor({ ...DEFAULT_FLEET, clusters: 200 }, sample);
  expect(bill.lines.slice(0, 4).map(({ total }) => total.toFixed(3))).toEqual(["0.000", "45.625", "0.000", "0.456"]);
  expect(bill.events).toBe(146e6);
  expect(bill.perMillionEvents).toBeCloseTo(bill.total / 146);
});

test("it charges for as many alarms as the stack has", () => {
  const { Resources } = monitoring.resources();
  expect(Object.values(Resources).filter(({ Type }) => Type === "AWS::CloudWatch::Alarm")).toHaveLength(ALARMS);
});
