// Progress is stored in batches, and summarised. Neither may change what is read.
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import settings from "../../infra/settings.json";
import { itemBytes } from "../../lib/cli/cost/metered-table.ts";
import { toItem } from "../../lib/core/table/dynamo-items.ts";
import { memoryTable } from "../../lib/core/table/memory.ts";
import { hours, minutes, seconds } from "../../lib/core/time.ts";
import { dropIdle } from "../../lib/diagnosis/assess/drop-idle.ts";
import { rankOf } from "../../lib/diagnosis/engine/signals.ts";
import { appendProgress } from "../../lib/diagnosis/progress/append.ts";
import { PROGRESS_EXPIRY, WRITTEN_WITHIN } from "../../lib/diagnosis/progress/batch.ts";
import { readProgress, readPulls } from "../../lib/diagnosis/progress/read.ts";
import { clusterStore, progressId } from "../../lib/diagnosis/rows.ts";
import { dice as seeded } from "../support/faults/dice.ts";
import { START } from "../support/timeline.ts";

const step = (pod: string, at: number, namespace = "shop", more = {}) => ({
  type: "progress",
  key: `Pod/${namespace}/${pod}/Started/`,
  rank: rankOf(at),
  signed: true,
  object: { kind: "Pod", namespace, name: pod },
  progress: [{ step: "Started", at, ...more }],
});
const byKey = (signals) => Object.fromEntries(signals.map((signal) => [signal.key, signal]));

function cluster() {
  const table = memoryTable();
  let tokens = 0;
  const world = {
    time: START,
    table,
    ports: { table, now: () => world.time, token: () => String(++tokens) },
    append: (signals) => appendProgress(world.ports, "east", signals),
    read: (namespaces = ["shop"]) => readProgress(table, "east", namespaces, world.time),
    rows: () => table.query("cluster#east", ""),
    /** Reads, and then lets go of the signals that `isIdle`. */
    async tidy(isIdle = (_) => false) {
      const { progress, rows } = await world.read();
      await dropIdle(world.ports, "east", rows, progress.filter(isIdle));
    },
    async routine(count: number) {
      for (let n = 0; n < count; n++, world.time += minutes(1)) await world.append([step("busy", world.time)]);
    },
  };
  return world;
}

test("a batch is one row for each namespace, which expires and which 0.1.0 refuses to read", async () => {
  const { append, rows } = cluster();
  await append([step("a", 1), step("b", 2), step("c", 3, "ops")]);
  const row = { expiresAt: START + PROGRESS_EXPIRY, version: 2, sort: expect.stringMatching(/^progress#(shop|ops)#/) };
  expect(await rows()).toMatchObject([row, row]);
});

test("whatever the order, repeats, slow writes, crashes and rival summaries, the greatest rank is read", async () => {
  let summarised = 0;
  for (let seed = 1; seed <= 12; seed++) {
    const dice = seeded(seed);
    const world = cluster();
    const namespaces = ["shop", "shop-2", ""];
    const expected = {};
    const earlier = [];
    for (let turn = 0; turn < 200; turn++) {
      world.time += seconds(dice.between(0, 120));
      const signals = Array.from({ length: dice.between(1, 5) }, () =>
        step(`pod-${dice.between(0, 15)}`, dice.between(0, turn), namespaces[dice.between(0, 2)]),
      );
      const began = world.time - dice.between(0, WRITTEN_WITHIN);
      await appendProgress({ ...world.ports, now: () => began }, "east", signals);
      for (const signal of signals) if (signal.rank > (expected[signal.key]?.rank ?? "")) expected[signal.key] = signal;

      const { progress, rows } = await world.read(namespaces);
      expect(JSON.stringify(Object.entries(byKey(progress)).sort())).toBe(
        JSON.stringify(Object.entries(expected).sort()),
      );
      earlier.push(rows);
      const put = (row) => (dice.chance(0.2) ? Promise.reject(new Error("died")) : world.table.put(row));
      const seen = dice.chance(0.1) ? earlier[dice.between(0, turn)] : rows;
      await dropIdle({ ...world.ports, table: { ...world.table, put } }, "east", seen, []).catch(() => {});
    }
    summarised += earlier.at(-1).cursors.length;
  }
  expect(summarised).toBe(12 * 3);
});

test("no function that stores progress runs for as long as a summary waits", () => {
  for (const name of ["gateway", "ingest"])
    expect(seconds(settings.functions[name].timeoutSeconds) * 2).toBeLessThan(WRITTEN_WITHIN);
});

test("a summary spares the reading of old batches, and leaves out what is idle", async () => {
  const world = cluster();
  await world.append([step("idle", 1), step("needed", 1)]);
  await world.routine(60);
  await world.tidy(({ object }) => object.name === "idle");
  const { progress, rows } = await world.read();
  expect(progress.map(({ object }) => object.name).sort()).toEqual(["busy", "needed"]);
  expect(rows.logs.get("shop")).toHaveLength(1 + WRITTEN_WITHIN / minutes(1));

  const before = await world.rows();
  await world.tidy();
  expect(await world.rows()).toEqual(before);
});

test("a summary keeps a signal for as long as its batch would have, and no longer", async () => {
  const world = cluster();
  await world.append([step("once", 1)]);
  const isKept = async (until: number) => {
    world.time = until - hours(1);
    await world.routine(60);
    await world.tidy();
    return (await world.read()).progress.some(({ object }) => object.name === "once");
  };
  expect(await isKept(START + hours(2))).toBe(true);
  expect(await isKept(START + PROGRESS_EXPIRY)).toBe(true);
  expect(await isKept(START + PROGRESS_EXPIRY + hours(2))).toBe(false);
});

test("what format 1 stored is merged with batches, and deleted once it is idle", async () => {
  const world = cluster();
  for (const signal of [step("old", 5), step("both", 5), step("newer", 9)])
    await clusterStore(world.table, "east").progress.putIfNewer(progressId(signal), signal, signal.rank);
  await world.append([step("both", 7), step("newer", 7)]);
  await world.routine(60);
  await world.tidy(({ object }) => object.name === "old");
  const times = (await world.read()).progress.map(({ object, progress }) => [object.name, progress[0].at]);
  expect(Object.fromEntries(times)).toEqual({ both: 7, newer: 9, busy: START + minutes(59) });
});

test("much progress is split into rows that the table takes", async () => {
  const world = cluster();
  const noise = (n: number) => createHash("shake256", { outputLength: 600 }).update(`${n}`).digest("base64");
  const signals = Array.from({ length: 1000 }, (_, n) => step(`pod-${n}`, 1, "shop", { container: noise(n) }));
  for (let copy = 0; copy < 3; copy++) await world.append(signals);
  world.time += hours(1);
  await world.tidy();
  const { progress, rows } = await world.read();
  expect([progress.length, rows.cursors.length]).toEqual([1000, 1]);
  expect(Math.max(...(await world.rows()).map((row) => itemBytes(toItem(row))))).toBeLessThan(400_000);
});

test("a workload's last pull is read without its namespace's batches, in whatever order they came", async () => {
  const world = cluster();
  const pull = (pod: string, at: number, image: string) =>
    step(pod, at, "shop", { step: "Pulled", container: "app", image });
  await world.append([pull("cart-5d8f7b9c64-bbbbb", 2, "cart:2"), pull("cart-api-5d8f7b9c64-ccccc", 3, "api:1")]);
  await world.append([pull("cart-7c9d6f8b54-ddddd", 1, "cart:1")]);
  expect(await readPulls(world.table, "east", "shop/cart")).toMatchObject([{ progress: [{ image: "cart:2" }] }]);
});
