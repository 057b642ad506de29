// What keeps ten thousand clusters within DynamoDB's and Lambda's limits. `npm run bench -- ten-thousand` counts it all.
import { expect, test } from "vitest";
import { itemBytes } from "../../lib/cli/cost/metered-table.ts";
import { digest } from "../../lib/core/digest.ts";
import { groupBy } from "../../lib/core/lists.ts";
import { toItem } from "../../lib/core/table/dynamo-items.ts";
import { memoryTable } from "../../lib/core/table/memory.ts";
import { days, minutes, seconds } from "../../lib/core/time.ts";
import { CURRENT } from "../../lib/core/work/partition.ts";
import { checkFeeds } from "../../lib/diagnosis/fleet/feeds.ts";
import { fleetStore } from "../../lib/diagnosis/rows.ts";
import { readHistory, reviseEntry } from "../../lib/incidents/history/store.ts";
import { readIncident } from "../../lib/incidents/read-incident.ts";
import { incidentIndex, incidentStore } from "../../lib/incidents/rows.ts";
import { worstInFront, worstListedFirst } from "../../lib/notify/policy/rollups.ts";
import { holdRows } from "../../lib/notify/routing-rows.ts";
import { runsOf } from "../../lib/runbooks/runs-of.ts";
import { readStatus } from "../../lib/runtime/interact/status.ts";
import { wakeDue } from "../../lib/runtime/sweep.ts";
import { outage } from "../support/daily-life.ts";
import { missingAccount, missingSecret, started } from "../support/happenings.ts";
import { usesIn } from "../support/large-fleet/limits.ts";
import { largeFleetStory } from "../support/large-fleet/story.ts";
import { CATALOG_RULE, catalogPod } from "../support/runbooks.ts";
import { START, timeline } from "../support/timeline.ts";

const upTo = (count: number) => Array.from({ length: count }, (_, n) => n);
const TEN_THOUSAND = upTo(10_000)
  .map((n) => `store-${digest(String(n), 32)}`)
  .sort();

/** A table that lists its calls, each as its method and partition. */
function listingTable() {
  const inner = memoryTable();
  const calls: string[] = [];
  const listing = Object.entries(inner).map(([name, call]) => [
    name,
    (first, ...rest) => calls.push(`${name} ${first.partition ?? first}`) && call(first, ...rest),
  ]);
  return { table: Object.fromEntries(listing), calls };
}

test("a small fleet's story is one message for each fault, and its items leave room for 10,000 clusters", async () => {
  const size = 100;
  const phases = new Map();
  const { fault, whileSilent, atEnd, answers, slack } = await largeFleetStory(size, (name, counts) =>
    phases.set(name, counts),
  );
  expect(fault.activeClusters).toHaveLength(size);
  expect(whileSilent[0]).toMatchObject({ cause: "cluster.silent", status: "open", activeClusters: fault.clusters });
  expect(atEnd.map(({ status }) => status)).toEqual(["resolved", "resolved"]);
  expect(slack.filter(({ kind, incident }) => kind === "post" && incident === fault.id)).toHaveLength(1);
  expect(answers.scattered).toContain("100 open incidents");

  const uses = [...phases.values()].flatMap(usesIn).flat();
  expect(uses.filter(({ used, limit }) => used > limit)).toEqual([]);
  const largestKb = Math.max(...[...phases.values()].flatMap(({ itemKb }) => [...itemKb.values()]));
  expect(largestKb * (10_000 / size)).toBeLessThan(400);
  // An idle fleet is read in the same few requests, however large it is.
  expect(phases.get("idle").efforts.get("sweep").requests).toBeLessThan(20);
}, 120_000);

test("a large incident's members go to eight partitions, and wake it once in a rest", async () => {
  const { table, calls } = listingTable();
  const story = timeline({}, { table });
  for (const n of upTo(40)) story.at("0m", missingSecret(story.pod(`early-${n}`, "shop/cart"), "tls"));
  for (const n of upTo(100)) story.at("10s", missingSecret(story.pod(`late-${n}`, "shop/cart"), "tls"));
  await story.until("2m 5s");
  calls.length = 0;
  await story.until("2m 15s");

  const puts = calls.filter((call) => call.startsWith("put incident#"));
  expect([puts.length, new Set(puts).size]).toEqual([100, 8]);
  expect(calls.filter((call) => call.startsWith("enqueue incident#"))).toHaveLength(1);
  expect(await story.incidentsAt("4m")).toMatchObject([{ clusters: { length: 140 } }]);
  expect(story.messages()[0].text).toContain("140 of 140 clusters");
});

test("members that were stored before the shards are counted once, and leave no open copy behind", async () => {
  const story = timeline();
  const { table } = story.ports;
  const pods = upTo(40).map((n) => story.pod(`edge-${n}`, "shop/cart"));
  story.at("0m", ...pods.map((pod) => missingSecret(pod, "tls")));
  story.at("10m", ...pods.map(started));
  await story.until("3m");
  const [fingerprint] = await incidentIndex(table).open.all();
  expect(await incidentStore(table, fingerprint).members.count()).toBe(40);

  expect(await story.incidentsAt("40m")).toMatchObject([{ status: "resolved", objects: 40 }]);
  expect(await incidentStore(table, fingerprint).members.count()).toBe(0);

  story.at("240m", missingSecret(story.pod("edge-1", "shop/cart"), "tls"));
  expect(await story.incidentsAt("250m")).toMatchObject([{ clusters: ["edge-1"] }, { objects: 40 }]);
  expect((await readIncident(table, fingerprint)).members).toHaveLength(1);
});

test("the rest that format 1 stored holds nothing up, and means no shards", async () => {
  const story = timeline();
  const { table } = story.ports;
  outage(story, "east", "shop/cart", 0, 30);
  await story.until("3m");
  const [fingerprint] = await incidentIndex(table).open.all();
  await incidentStore(table, fingerprint).rest.put(CURRENT, START + minutes(3));
  outage(story, "west", "shop/cart", 4, 30);
  await story.until("10m");
  expect(await incidentStore(table, fingerprint).members.count()).toBe(2);
  expect(story.messages()[0].text).toContain("2 of 2 clusters");
});

test("the sweep wakes 250 clusters a second, none early, and no incident waits for them", async () => {
  const woken = [];
  const { ports } = timeline({}, { wake: async (wakeUps) => void woken.push(...wakeUps) });
  await ports.table.enqueue("cluster#later", "1", START + seconds(30));
  for (const n of upTo(600)) await ports.table.enqueue(`cluster#${n}`, "1", START);
  await ports.table.enqueue("incident#one", "1", START);
  await wakeDue(ports, minutes(1));
  const sizes = [...groupBy(woken, ({ partition, delaySeconds }) => `${partition.split("#")[0]} ${delaySeconds}`)];
  expect(Object.fromEntries(sizes.map(([key, { length }]) => [key, length]))).toEqual({
    "cluster 0": 250,
    "cluster 1": 250,
    "cluster 2": 100,
    "cluster 30": 1,
    "incident 0": 1,
  });
});

test("a sweep stops raising silences when its time is up, and the next ones raise the rest", async () => {
  const { ports } = timeline();
  const { feeds, silent } = fleetStore(ports.table);
  for (const cluster of upTo(100).map(String)) {
    const heartbeat = { cluster, at: START, mark: START - minutes(30), facts: {} };
    await feeds.put(cluster, { heartbeat, heardAt: START, signed: true });
  }
  let time = START;
  async function wake() {
    time += 500;
  }
  const slow = { ...ports, now: () => time, wake };
  await checkFeeds(slow);
  expect(time - START).toBeLessThanOrEqual(seconds(20));
  expect(await silent.count()).toBeGreaterThanOrEqual(30);
  for (const _ of upTo(3)) await checkFeeds({ ...slow, sendEvent: async () => undefined });
  expect(await silent.count()).toBe(100);
});

test("one look records a thousand runs, and the next records the rest", async () => {
  const inner = memoryTable();
  let looks = 0;
  async function lease(partition: string, ...rest) {
    if (!partition.startsWith("runs#")) return inner.lease(partition, ...rest);
    const taken = looks > 0 ? await inner.lease(partition, ...rest) : undefined;
    if (taken) looks--;
    return taken;
  }
  const story = timeline({ runbooks: [CATALOG_RULE] }, { table: { ...inner, lease } });
  story.at("0m", ...upTo(1030).map((n) => missingAccount(catalogPod(`edge-${n}`), "partners")));
  await story.until("4m");
  looks = 1;
  await story.until("5m");
  expect(await runsOf(inner)).toHaveLength(1000);
  looks = 1;
  await story.until("11m");
  expect(await runsOf(inner)).toHaveLength(1030);
}, 60_000);

test("the history of a fleet-wide incident that four teams were told of is one item, and reads as it was", async () => {
  const table = memoryTable();
  const ports = { table, now: () => START };
  const outcome = { title: "", severity: "critical", status: "open", openedAt: START, returns: 0 };
  const teams = upTo(4).map((n) => ({
    ...outcome,
    team: `#team-${n}`,
    clusters: TEN_THOUSAND.filter((_, index) => index % 4 !== n),
  }));
  const id = `abcdef-${(START / 1000).toString(36)}`;
  const entry = { ...outcome, id, fingerprint: "", cause: "", clusters: TEN_THOUSAND, teams };
  await reviseEntry(ports, id, () => entry);
  const [row] = await table.query("history#2026-05-04", "");
  expect(itemBytes(toItem(row))).toBeLessThan(250_000);
  expect((await readHistory(ports, START, START + days(1))).entries).toEqual([entry]);
});

test("so is an acknowledgement of 10,000 members", async () => {
  const table = memoryTable();
  const byMember = (value) => Object.fromEntries(TEN_THOUSAND.map((name, n) => [`${name}/${START}`, value(n)]));
  const hold = { kind: "acknowledged", members: byMember(() => "critical"), objects: byMember((n) => n % 7) };
  await holdRows(table, "fault").put("one", hold);
  const [row] = await table.query("incident#fault", "");
  expect(itemBytes(toItem(row))).toBeLessThan(250_000);
  expect(await holdRows(table, "fault").get("one")).toEqual(hold);
});

test("status reads each open incident in one query, and the silences not for each", async () => {
  const { table, calls } = listingTable();
  const story = timeline({}, { table });
  for (const n of upTo(20)) outage(story, "east", `shop/app-${n}-api`, 0, 30);
  await story.until("5m");
  calls.length = 0;
  expect((await readStatus(story.ports)).open).toHaveLength(20);
  expect(calls.filter((call) => call.includes(" incident#"))).toHaveLength(20);
  expect(calls.length).toBeLessThan(30);
});

test("an incident that waits for a message of its own asks again when there can be room, and gets it", async () => {
  const { table, calls } = listingTable();
  const story = timeline({ slack: { postsPerHour: 1 } }, { table });
  outage(story, "east", "shop/cart", 0, 90);
  outage(story, "east", "shop/till", 4, 90);
  outage(story, "west", "shop/till", 10, 90);
  await story.until("15m");
  calls.length = 0;
  await story.until("60m");
  expect(calls.filter((call) => /^lease incident#.*till/.test(call))).toEqual([]);
  const posts = (await story.heardUntil("70m")).filter(({ kind }) => kind === "post");
  expect(posts.at(-1)).toMatchObject({ minute: 62, text: expect.stringContaining("2 of 2 clusters") });
});

test("a roll-up's first entries are those of a full sort, and it loses none of the rest", () => {
  const listed = upTo(500).map((n) => {
    const [a, b, c] = [...digest(String(n), 3)].map((hex) => Number.parseInt(hex, 16));
    const [status, severity] = [a % 2 ? "open" : "quiet", b % 5 ? "warning" : "critical"];
    return { addedAt: c, entry: { incident: String(n), status, severity, clusterCount: c % 3 } };
  });
  const [sorted, fronted] = [listed.toSorted(worstListedFirst), worstInFront(listed, 10)];
  expect(fronted.slice(0, 10)).toEqual(sorted.slice(0, 10));
  expect(fronted.toSorted(worstListedFirst)).toEqual(sorted);
});
