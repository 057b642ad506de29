import { describe, expect, test } from "vitest";
import { memoryTable } from "../../lib/core/table/memory.ts";
import { plain } from "../../lib/core/text/hint.ts";
import { minutes } from "../../lib/core/time.ts";
import { type Census, nodeId } from "../../lib/intake/census.ts";
import { messageToText } from "../../lib/notify/sinks/slack/to-text.ts";
import { configSchema } from "../../lib/runtime/config/schema.ts";
import { deleted, heartbeat, missingSecret, nodeIs, started, state } from "../support/happenings.ts";
import { candidateFleet, clusterNames, readingOf, scaled } from "../support/recording.ts";
import { replay } from "../support/replay.ts";
import { actingFleet, CATALOG_RULE, catalogPod } from "../support/runbooks.ts";
import { script, timeline } from "../support/timeline.ts";

const insightsIn = (message) =>
  messageToText(message)
    .split("\n")
    .flatMap((line) => (line.startsWith("🔎") ? line.slice(3).replaceAll("`", "") : []));

async function insightsAt(story, time: string) {
  await story.until(time);
  return insightsIn(story.messages().at(-1));
}

function withCensus(cluster: string, census: Census) {
  const beat = heartbeat(cluster);
  return {
    ...beat,
    raw(occurrence) {
      const envelope = beat.raw(occurrence) as { heartbeat: object };
      return { ...envelope, heartbeat: { ...envelope.heartbeat, census } };
    },
  };
}

const CANDIDATE = "All 12 affected clusters have OpenShift 4.10.0-rc.5; none of the other 88 does.";

describe("what the affected share", () => {
  test("a version is named in the one post, and costs no reply or edit", async () => {
    const story = timeline();
    candidateFleet(100, story);
    expect(await insightsAt(story, "6m")).toEqual([CANDIDATE]);
    expect(story.slack().map(({ kind }) => kind)).toEqual(["post"]);
  });

  test("the fleet is read once for an incident that is looked at again and again", async () => {
    const table = memoryTable();
    const queries: string[] = [];
    const query: typeof table.query = (partition, prefix) => {
      queries.push(`${partition} ${prefix}`);
      return table.query(partition, prefix);
    };
    const story = timeline({}, { table: { ...table, query } });
    candidateFleet(100, story);
    for (let second = 200; second < 360; second += 10) {
      story.at(`${second}s`, missingSecret(story.pod("edge-007", "shop/cart"), "cart-tls"));
    }
    await story.until("6m");
    // Each look is one query.
    expect(queries.filter((asked) => asked.startsWith("incident#")).length).toBeGreaterThan(10);
    expect(queries.filter((asked) => asked === "clusters cluster#")).toHaveLength(1);
  });

  test("a cluster that is told of in another channel is not counted as healthy", async () => {
    const story = timeline({ routes: [{ match: { cluster: "edge-0[0-4]*" }, channel: "#north" }] });
    candidateFleet(100, story);
    await story.until("6m");
    const each = ["All 6 affected clusters have OpenShift 4.10.0-rc.5; none of the other 88 does."];
    expect(story.messages().map(insightsIn)).toEqual([each, each]);
  });

  test("the label by which a channel's clusters were routed to it is not blamed", async () => {
    const story = timeline({
      clusters: [{ name: "edge-0[01]*", labels: { env: "prod" } }],
      routes: [{ match: { clusterLabels: { env: "prod" } }, channel: "#prod" }],
    });
    clusterNames(60).forEach((cluster, index) => {
      const pod = story.pod(cluster, "shop/cart");
      story.at("0m", index % 2 === 0 ? missingSecret(pod, "cart-tls") : started(pod));
    });
    await story.until("5m");
    expect(story.messages().map(insightsIn)).toEqual([[], []]);
  });

  test("it stands once the fix has changed the version of some", async () => {
    const story = timeline();
    clusterNames(30).forEach((cluster, index) => {
      const on = (kubernetes: string) => heartbeat(cluster, { facts: { kubernetes } });
      const pod = story.pod(cluster, "shop/cart");
      story.every("1m", "0m", "7m", on(index < 6 ? "v1.31.0" : "v1.31.1"));
      story.every("1m", "8m", "40m", on(index < 3 ? "v1.31.0" : "v1.31.1"));
      if (index < 6) story.every("2m", "1m", index < 3 ? "40m" : "7m", missingSecret(pod, "cart-tls"));
      if (index >= 3) story.at("8m", started(pod));
    });
    expect(await insightsAt(story, "40m")).toEqual([
      "All 6 affected clusters have Kubernetes v1.31.0; none of the other 24 does.",
    ]);
  });

  test("a label from the config is named without any agent", async () => {
    const story = timeline({ clusters: [{ name: "edge-00[0-4]", labels: { ring: "canary" } }] });
    clusterNames(40).forEach((cluster, index) => {
      const pod = story.pod(cluster, "shop/cart");
      story.at("0m", index < 5 ? missingSecret(pod, "cart-tls") : started(pod));
    });
    expect(await insightsAt(story, "5m")).toEqual([
      "All 5 affected clusters have label ring=canary; none of the other 35 does.",
    ]);
  });

  test("an image is compared among the clusters that run the workload now", async () => {
    const story = timeline();
    clusterNames(40).forEach((cluster, index) => {
      story.at("0m", withCensus(cluster, { images: { "shop/cart": ["shop/cart:1"] } }));
      const images = index >= 30 ? {} : { "shop/cart": index < 5 ? ["shop/cart:1", "shop/cart:2"] : ["shop/cart:1"] };
      story.every("1m", "1m", "5m", withCensus(cluster, { images }));
      if (index < 5) story.at("1m", missingSecret(story.pod(cluster, "shop/cart"), "cart-tls"));
    });
    expect(await insightsAt(story, "5m")).toEqual([
      "All 5 affected clusters have image shop/cart:2; none of the other 25 with this workload does.",
    ]);
  });

  test.each([
    [true, ["All 4 affected nodes have kernel 6.8.0; none of the other 20 does."]],
    [false, []],
  ])("nodes are compared only given a census: %s", async (hasCensus, expected) => {
    const story = timeline();
    const names = Array.from({ length: 24 }, (_, index) => `worker-${index}`);
    const nodes = [
      { traits: { kernel: "6.8.0" }, ids: names.slice(0, 4).map(nodeId) },
      { traits: { kernel: "6.5.0" }, ids: names.slice(4).map(nodeId) },
    ];
    story.every("1m", "0m", "12m", withCensus("east", hasCensus ? { nodes } : {}));
    story.at("1m", ...names.slice(0, 4).map((name) => nodeIs(story.thing("east", "Node", name), "NotReady")));
    expect(await insightsAt(story, "12m")).toEqual(expected);
  });
});

describe("a rollout", () => {
  const OLD = "cart-5b7c8d9f44";
  const AFTER = "Began 40 seconds after a rollout (ReplicaSet cart-6c9f7d8b54).";

  async function insightsAfter(before: (story, pod) => void) {
    const story = timeline();
    const pod = story.pod("east", "shop/cart");
    before(story, pod);
    story.at("30m 40s", missingSecret(pod, "cart-tls"));
    return insightsAt(story, "35m");
  }

  test.each(["from 0 to 3", "to 3 from 0", "to 3"])(
    "is named when a ReplicaSet grows %s as another shrinks",
    async (sizes) => {
      const found = await insightsAfter((story, pod) =>
        story.at("30m", scaled(pod, "up", sizes), scaled(pod, "down", "to 8", OLD)),
      );
      expect(found).toEqual([AFTER]);
    },
  );

  test("is named for several clusters only if it came first in at least half of them", async () => {
    const withRollouts = (count: number) => {
      const story = timeline();
      clusterNames(3).forEach((cluster, index) => {
        const pod = story.pod(cluster, "shop/cart");
        if (index < count) story.at("0m", scaled(pod, "up", "to 3"), scaled(pod, "down", "to 8", OLD));
        story.at("100s", missingSecret(pod, "cart-tls"));
      });
      return insightsAt(story, "6m");
    };
    expect(await withRollouts(1)).toEqual([]);
    expect(await withRollouts(2)).toEqual([
      "Began within 2 minutes of a rollout (ReplicaSet cart-6c9f7d8b54) in 2 of the 3 clusters.",
    ]);
  });

  test("that is stuck at its first pod is known by the Deployment's state, and doubted without it", async () => {
    const rolling = (story) =>
      state(
        story.thing("east", "Deployment", "shop/cart"),
        () => ({ conditions: [{ type: "Progressing", status: "True", reason: "ReplicaSetUpdated" }] }),
        { apiVersion: "apps/v1" },
      );
    expect(await insightsAfter((story, pod) => story.at("30m", scaled(pod, "up", "to 1"), rolling(story)))).toEqual([
      AFTER,
    ]);
    expect(await insightsAfter((story, pod) => story.at("30m", scaled(pod, "up", "to 1")))).toEqual([
      "Began 40 seconds after a rollout or a start from zero (ReplicaSet cart-6c9f7d8b54).",
    ]);
  });

  test.each([
    ["scaling", (story, pod) => story.at("30m", scaled(pod, "up", "from 2 to 5"))],
    ["scaling from a size that is not given", (story, pod) => story.at("30m", scaled(pod, "up", "to 5"))],
    [
      "a return from zero",
      (story, pod) => {
        story.at("5m", scaled(pod, "down", "from 1 to 0"));
        story.at("30m", scaled(pod, "up", "from 0 to 1"));
      },
    ],
    [
      "an old rollout",
      (story, pod) => story.at("5m", scaled(pod, "up", "from 0 to 1"), scaled(pod, "down", "to 0", OLD)),
    ],
    [
      "a rollout away from the failing pod",
      (story, pod) => story.at("30m", scaled(pod, "up", "to 1", OLD), scaled(pod, "down", "to 1")),
    ],
  ])("is not claimed for %s", async (_, before) => {
    expect(await insightsAfter(before)).toEqual([]);
  });
});

describe("a fault that was seen before", () => {
  const NEXT = "cart-7d4b5c6f88";

  test.each([
    ["it recovered in place", (story, pod) => story.at("10m", started(pod))],
    [
      "it ended when the pod was replaced",
      (story, pod) => story.at("10m", deleted(pod), started(story.pod("east", "shop/cart"))),
    ],
    [
      "it ended with a new rollout",
      (story, pod) => {
        story.at("9m", scaled(pod, "up", "from 0 to 1", NEXT));
        story.at("10m", deleted(pod), started(story.thing("east", "Pod", `shop/${NEXT}-x7k2q`)));
      },
    ],
    ["it went quiet, with no proof of a fix", () => {}],
  ])("says that %s", async (ending, end) => {
    const story = timeline();
    const pod = story.pod("east", "shop/cart");
    story.at("0m", missingSecret(pod, "cart-tls"));
    end(story, pod);
    expect(await insightsAt(story, "5m")).toEqual([]);
    story.at("5h 40m", missingSecret(story.pod("west", "shop/cart"), "cart-tls"));
    expect(await insightsAt(story, "5h 45m")).toEqual([`Seen before, 5 hours earlier: ${ending}.`]);
  });

  test("names the runbook that fixed it", async () => {
    const fleet = actingFleet({ runbooks: [{ ...CATALOG_RULE, mode: "auto" }] });
    fleet.break(catalogPod("east"));
    await fleet.until("200m");
    fleet.break(catalogPod("west"));
    await fleet.until("205m");
    const post = fleet.story.slack().findLast(({ kind }) => kind === "post");
    expect(insightsIn(post)).toEqual(["Seen before, 3 hours earlier: runbook recreate-catalog-pod fixed it."]);
  });
});

describe("a replay", () => {
  async function played(story, tail = 120) {
    const { observations, heartbeats } = readingOf(story);
    const { incidents, insights } = await replay(observations, configSchema.parse({}), {
      tail: minutes(tail),
      heartbeats,
    });
    return incidents.map(({ id, cause, status, clusters }) => ({
      cause,
      status,
      clusters,
      insights: insights.get(id)?.map(plain),
    }));
  }

  test("knows the facts, and calls no cluster silent because the recording ended", async () => {
    expect(await played(candidateFleet(100))).toMatchObject([
      { cause: "volume.secret-missing", status: "quiet", insights: [CANDIDATE] },
    ]);
  });

  test("tells of a cluster whose heartbeats stop while the recording goes on, and of its return", async () => {
    const story = (returns: boolean) => {
      const recording = script();
      recording.every("1m", "0m", "30m", heartbeat("east"));
      recording.every("1m", "0m", "5m", heartbeat("west"));
      recording.at("0m", heartbeat("heard-once"));
      if (returns) recording.at("30m", heartbeat("west"));
      return recording;
    };
    expect(await played(story(false))).toMatchObject([{ cause: "cluster.silent", status: "open", clusters: ["west"] }]);
    expect(await played(story(true))).toMatchObject([
      { cause: "cluster.silent", status: "resolved", clusters: ["west"] },
    ]);
  });

  test("waits for a watermark that lags", async () => {
    const openedAt = async (lag: number) => {
      const story = script();
      story.every("1m", "0m", "30m", heartbeat("east", { lag: minutes(lag) }));
      story.at("10m", missingSecret(story.pod("east", "shop/cart"), "cart-tls"));
      const { observations, heartbeats } = readingOf(story);
      return (await replay(observations, configSchema.parse({}), { tail: 0, heartbeats })).incidents[0].openedAt;
    };
    expect(Math.round(((await openedAt(5)) - (await openedAt(0))) / minutes(1))).toBe(5);
  });
});
