import { expect, test } from "vitest";
import { minutes } from "../../lib/core/time.ts";
import { readCluster } from "../../lib/diagnosis/assess/read-cluster.ts";
import { storeHeartbeat } from "../../lib/diagnosis/fleet/feeds.ts";
import { ingest } from "../../lib/diagnosis/ingest/ingest.ts";
import { missingSecret } from "../support/happenings.ts";
import { timeline } from "../support/timeline.ts";

test("two reports that our own queue held up alike do not make their node's clock slow", async () => {
  const story = timeline();
  const pod = story.pod("east", "shop/cart");
  story.at("0m", missingSecret(pod, "tls"));
  story.at("10m", missingSecret(pod, "tls"));
  const [first, second] = story.take();
  story.at("8m", missingSecret(story.pod("east", "shop/web", { node: "worker-2" }), "web-tls"));
  story.at("18m", missingSecret(story.pod("east", "shop/api", { node: "worker-2" }), "api-tls"));
  const onTime = story.take();

  // Each is delivered eight minutes after it was sent, beside one that shows the cluster's clock to be right.
  await story.until("8m");
  await ingest(story.ports, [first, onTime[0]]);
  await story.until("18m");
  await ingest(story.ports, [second, onTime[1]]);

  const clocks = await story.ports.table.query("cluster#east", "clock#");
  expect(clocks.filter(({ value }) => value.behind)).toEqual([]);
});

/** A fault that repeats for 50 minutes in a cluster whose agent is cut off from minute 10. */
async function cutOffAgent() {
  const story = timeline();
  const pod = story.pod("east", "shop/cart");
  const beat = (at = story.ports.now()) =>
    storeHeartbeat(story.ports, { cluster: "east", at, mark: at, facts: {}, dropped: 0, forbidden: [] }, at, false);
  const reports = [0, 5, 10, 15, 20, 25, 30, 35, 40].map((minute) => {
    story.at(`${minute}m`, missingSecret(pod, "tls"));
    return story.take()[0];
  });
  for (let minute = 0; minute <= 10; minute++) {
    await story.until(`${minute}m`);
    if (minute % 5 === 0) await ingest(story.ports, reports.splice(0, 1));
    await beat();
  }
  await story.until("40m");
  const fault = async (time: string) =>
    (await story.incidentsAt(time)).find(({ cause }) => cause === "volume.secret-missing");
  return { story, beat, backlog: reports, fault };
}

test("a heartbeat that overtakes a returning agent's backlog makes nothing quiet", async () => {
  const { story, beat, backlog, fault } = await cutOffAgent();
  for (const minute of [41, 42, 43]) {
    await beat();
    expect(await fault(`${minute}m`)).toMatchObject({ status: "open" });
  }
  await ingest(story.ports, backlog);
  expect(await fault("45m")).toMatchObject({ status: "open", occurrences: 9 });
});

test("with no backlog to come, the fault goes quiet once the agent's return has held", async () => {
  const { beat, fault } = await cutOffAgent();
  for (let minute = 41; minute <= 47; minute++) {
    await beat();
    await fault(`${minute}m`);
  }
  expect(await fault("47m")).toMatchObject({ status: "quiet" });
});

test("a watermark that is stored while a worker reads is not held against the signals that it read before", async () => {
  const { story, beat, backlog } = await cutOffAgent();
  const { table } = story.ports;
  const { query } = table;
  table.query = async (partition, prefix, from) => {
    const rows = await query(partition, prefix, from);
    if (prefix !== "failure#") return rows;
    table.query = query;
    await ingest(story.ports, backlog);
    await beat();
    return rows;
  };
  const read = await readCluster(story.ports, "east", { isActedOn: () => false });
  expect(read?.clock.now).toBe(story.ports.now() - minutes(30));
});
