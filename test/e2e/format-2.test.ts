// A table and its events queue in format 2. If this fails, mend the code: the samples never change.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { minutes } from "../../lib/core/time.ts";
import { neverReported } from "../../lib/diagnosis/fleet/expected.ts";
import { ingest } from "../../lib/diagnosis/ingest/ingest.ts";
import { readProgress, readPulls } from "../../lib/diagnosis/progress/read.ts";
import { fleetStore } from "../../lib/diagnosis/rows.ts";
import { readHistory } from "../../lib/incidents/history/store.ts";
import { listIncidents } from "../../lib/incidents/list-incidents.ts";
import { readIncident } from "../../lib/incidents/read-incident.ts";
import { incidentIndex } from "../../lib/incidents/rows.ts";
import { hasBacklog } from "../../lib/intake/gateway/backlog.ts";
import { waitingStore } from "../../lib/notify/routing-rows.ts";
import { runsOf } from "../../lib/runbooks/runs-of.ts";
import { configInForce, listPushes } from "../../lib/runtime/config/pushes.ts";
import { configSchema, defaultConfig } from "../../lib/runtime/config/schema.ts";
import { simulation } from "../../lib/runtime/simulation/simulation.ts";
import { sampleTable } from "../support/sample-table.ts";

const { capturedAt, config, queues } = JSON.parse(
  readFileSync(new URL("../samples/format-2/stack.json", import.meta.url), "utf8"),
);
const TOOLS = ["open tools/mail 1 3", "open tools/search 1 3", "open tools/wiki 1 3"];
const CAPTURED = Date.parse(capturedAt);

test("a table of version 2 opens whole, and runs on with nothing posted or paged a second time", async () => {
  const table = await sampleTable("format-2");
  const errors: string[] = [];
  const { ports, runUntil, slack, pages } = simulation(configSchema.parse(config), CAPTURED, {
    table,
    token: () => crypto.randomUUID(),
    log: { info() {}, warn() {}, error: (message) => errors.push(message) },
  });
  const incidents = async () =>
    (await listIncidents(table, ports.catalogue))
      .map(({ status, clusters, workloads, occurrences }) => `${status} ${workloads} ${clusters.length} ${occurrences}`)
      .sort();
  const cart = async () => {
    const fingerprint = (await incidentIndex(table).open.all()).find((one) => one.includes("cart"));
    const { members, unsharded } = await readIncident(table, fingerprint);
    return { members: members.length, unsharded: unsharded.length };
  };

  expect(await incidents()).toEqual(["open billing/invoices,billing/ledger 1 8", "open shop/cart 34 34", ...TOOLS]);
  expect(await cart()).toEqual({ members: 34, unsharded: 30 });
  const { progress, rows } = await readProgress(table, "east", ["billing"], CAPTURED);
  expect(progress).toHaveLength(35);
  expect(rows.cursors).toMatchObject([{ namespace: "billing" }]);
  expect(rows.logs.get("billing")[0].expiries.length).toBeGreaterThan(10);
  expect(await readPulls(table, "east", "billing/report0")).toMatchObject([
    { progress: [{ image: "registry.example.com/report:7" }] },
  ]);
  expect(await runsOf(table)).toMatchObject([{ runbook: "mirror-image", outcome: "fixed" }]);
  const { entries, fixes } = await readHistory(ports, CAPTURED, CAPTURED);
  expect([entries.length, fixes.length]).toEqual([5, 1]);
  expect(await waitingStore(table, "tools").entries.all()).toHaveLength(2);
  expect(await fleetStore(table).watchdogs.all()).toMatchObject([{ cluster: "north" }]);
  expect(await neverReported(table)).toMatchObject([{ name: "south" }]);
  expect(await hasBacklog(table, "east")).toBe(true);
  expect(await configInForce(table, { config: defaultConfig(), lastPush: 0 }, await listPushes(table))).toMatchObject({
    push: { number: 1 },
    config: { routes: [{ channel: "#shop" }, { teamsChannel: "tools" }, { channel: "#billing" }] },
  });

  expect(await ingest(ports, queues.events)).toEqual([]);
  await runUntil(CAPTURED + minutes(4));
  expect(errors).toEqual([]);
  expect(await incidents()).toEqual(["open billing/invoices,billing/ledger 1 9", "open shop/cart 34 78", ...TOOLS]);
  expect(await cart()).toEqual({ members: 34, unsharded: 0 });
  expect(slack().filter(({ kind }) => kind !== "edit")).toEqual([]);
  expect(pages()).toEqual([]);
});
