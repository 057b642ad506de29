// Which signals make their cluster due, and which are only stored.
import { expect, test } from "vitest";
import { ingest } from "../../lib/diagnosis/ingest/ingest.ts";
import { sightingRows } from "../../lib/diagnosis/sighting-rows.ts";
import {
  crashLoop,
  deleted,
  missingSecret,
  probeRefused,
  pulled,
  readyFor,
  started,
  state,
} from "../support/happenings.ts";
import { timeAt, timeline } from "../support/timeline.ts";

/** A pod that has failed until minute 6, and a way to ask whether one more report then makes its cluster due. */
async function afterSixMinutes(fault, config = {}, extra = {}) {
  const story = timeline(config);
  const { table, now } = story.ports;
  const pod = story.pod("east", "shop/cart", extra);
  story.every("1m", "0m", "6m", ...fault(pod));
  await story.until("7m 30s");
  async function isNews(happening) {
    story.at("7m 30s", happening);
    await ingest(story.ports, story.take());
    return (await table.due(now())).some(({ partition }) => partition.startsWith("cluster#"));
  }
  return { story, pod, isNews };
}

const noSecret = (pod) => [missingSecret(pod, "tls")];

test("progress is news only for a workload that is failing", async () => {
  const { story, isNews } = await afterSixMinutes(noSecret);
  expect(await isNews(started(story.pod("west", "shop/cart")))).toBe(false);
  expect(await isNews(started(story.pod("east", "shop/till")))).toBe(false);
  expect(await isNews(started(story.pod("east", "shop/cart")))).toBe(true);
});

test("a repeat of an open finding is no news, and is counted within ten minutes", async () => {
  const { story, pod, isNews } = await afterSixMinutes(noSecret);
  expect(await isNews(missingSecret(pod, "tls"))).toBe(false);
  expect(await story.incidentsAt("17m 30s")).toMatchObject([{ occurrences: 8 }]);
});

test("after an hour, repeats are counted every quarter of an hour", async () => {
  const story = timeline();
  story.every("1m", "0m", "3h", missingSecret(story.pod("east", "shop/cart"), "tls"));
  const dueTimes = new Set<number>();
  for (let minute = 80; minute < 140; minute++) {
    await story.until(`${minute}m 30s`);
    dueTimes.add((await story.ports.table.workItem("cluster#east")).dueAt / 60_000);
  }
  const times = [...dueTimes];
  expect(new Set(times.slice(1).map((time, index) => time - times[index]))).toEqual(new Set([15]));
});

test.each([
  ["another cause", ({ pod }) => missingSecret(pod, "db")],
  ["another pod", ({ story }) => missingSecret(story.pod("east", "shop/cart"), "tls")],
  ["a step that clears it", ({ pod }) => pulled(pod)],
  ["its deletion", ({ pod }) => deleted(pod)],
])("%s is news for an open finding", async (_, next) => {
  const failing = await afterSixMinutes(noSecret);
  expect(await failing.isNews(next(failing))).toBe(true);
});

test("a crash loop's restarts are no news, but a ready pod is", async () => {
  const { pod, isNews } = await afterSixMinutes((pod) => [pulled(pod), started(pod), crashLoop(pod)]);
  expect([await isNews(pulled(pod)), await isNews(started(pod))]).toEqual([false, false]);
  expect(await isNews(readyFor(pod, 0))).toBe(true);
});

test("a stuck pod's unchanged state is no news", async () => {
  const pending = (pod) => state(pod, () => ({ phase: "Pending" }));
  const { pod, isNews } = await afterSixMinutes((pod) => [...noSecret(pod), pending(pod)]);
  expect(await isNews(pending(pod))).toBe(false);
});

test("a finding that will open by itself needs no repeats, and one that must last does", async () => {
  const story = timeline();
  const [east, west] = [story.pod("east", "shop/cart"), story.pod("west", "shop/cart")];
  story.every("30s", "0s", "30s", missingSecret(east, "tls"), probeRefused(west));
  await story.until("30s");
  expect(await story.ports.table.due(story.ports.now())).toMatchObject([{ partition: "cluster#west" }]);
});

test("a repeat is news once a recovery has begun", async () => {
  const { story, pod, isNews } = await afterSixMinutes(noSecret);
  story.at("6m 30s", pulled(pod));
  await story.until("7m 30s");
  await story.catchUp();
  expect(await isNews(missingSecret(pod, "tls"))).toBe(true);
});

test("every repeat is news where a runbook needs fresh evidence", async () => {
  const runbooks = [{ name: "recreate", match: { cause: "volume.*" }, action: { type: "delete-pod" } }];
  const { pod, isNews } = await afterSixMinutes(noSecret, { runbooks });
  expect(await isNews(missingSecret(pod, "tls"))).toBe(true);
});

test("an Event that does not name its pod's owner is still that workload's", async () => {
  const owner = { kind: "Cluster", name: "orders" };
  const { pod, isNews } = await afterSixMinutes((pod) => [readyFor(pod, 60), crashLoop(pod)], {}, { owner });
  expect(await isNews(deleted(pod))).toBe(true);
});

test("whatever arrives while a worker holds the cluster enqueues it", async () => {
  const { story, pod, isNews } = await afterSixMinutes(noSecret);
  const { table, now } = story.ports;
  await table.enqueue("cluster#east", "before", now());
  const lease = await table.lease("cluster#east", "worker", now(), now() + 1000);
  await isNews(missingSecret(pod, "tls"));
  expect(await table.release(lease, undefined)).toBe("enqueued");
});

test("progress that woke nobody still clears a failure that arrives after it", async () => {
  const story = timeline();
  const pod = story.pod("east", "shop/cart");
  story.at("1m", started(pod));
  story.sent({ arrives: "5m" }).at("0m", missingSecret(pod, "tls"));
  expect(await story.heardUntil("20m")).toEqual([]);
});

test("a failure that is stored and assessed while its progress is on its way does not miss it", async () => {
  const story = timeline();
  const { table } = story.ports;
  const pod = story.pod("east", "shop/cart");
  story.at("3m", started(pod));
  const progress = story.take();
  async function put(row, condition) {
    if (row.sort.startsWith("progress#")) {
      story.at("0m", missingSecret(pod, "tls"));
      await story.until("3m");
    }
    return table.put(row, condition);
  }
  await ingest({ ...story.ports, table: { ...table, put } }, progress);
  expect(await story.incidentsAt("10m")).toMatchObject([{ status: "resolved" }]);
});

test("a starting pod's failed probe waits for the next assessment, and `why` can find it meanwhile", async () => {
  const { story, isNews } = await afterSixMinutes(noSecret);
  const { table } = story.ports;
  expect(await isNews(probeRefused(story.pod("east", "shop/till")))).toBe(false);
  expect(await table.workItem("cluster#east")).toMatchObject({
    dueAt: expect.toSatisfy((at) => at <= timeAt("12m 30s")),
  });
  expect(await sightingRows(table, "shop/till").all()).toMatchObject([{ cluster: "east" }]);
  expect(await isNews(probeRefused(story.pod("east", "shop/cart")))).toBe(true);
});

test("a probe that goes on failing is told as soon as it has lasted", async () => {
  const story = timeline();
  story.every("20s", "0m", "20m", probeRefused(story.pod("east", "shop/till")));
  expect(await story.heardUntil("20m")).toMatchObject([{ minute: 5 }]);
});
