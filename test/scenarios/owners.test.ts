import { expect, test } from "vitest";
import { incidentIndex } from "../../lib/incidents/rows.ts";
import { afterSilence, placeSilence } from "../../lib/notify/coverage.ts";
import { endSilence } from "../../lib/notify/silences.ts";
import { runStore } from "../../lib/runbooks/rows.ts";
import { previewConfig } from "../../lib/runtime/config/preview.ts";
import { readStatus } from "../../lib/runtime/interact/status.ts";
import { asking } from "../support/asking.ts";
import { labelled, saying, shownIn } from "../support/daily-life.ts";
import { event, nodeIs, readyFor, started, state } from "../support/happenings.ts";
import { timeline } from "../support/timeline.ts";

const team = (name: string, match: object) => [
  { match: { ...match, severity: "critical" }, pager: name, continue: true },
  { match, channel: `#${name}`, mention: { critical: "@here" } },
];
const TEAMS = {
  routes: [...team("shop", { namespace: "shop" }), ...team("policy", { namespace: "policy" }), ...team("platform", {})],
  pagers: ["shop", "policy", "platform"].map((name) => ({ name, type: "pagerduty" })),
};

function webhookDown(story, url = "https://admit.policy.svc:443/validate", workload = "shop/cart") {
  const message = `Error creating: Internal error occurred: failed calling webhook "check.example": failed to call webhook: Post "${url}": context deadline exceeded`;
  const replicaSet = story.thing("east", "ReplicaSet", `${workload}-6c9f7d8b54`);
  story.every("2m", "0m", "20m", event(replicaSet, "FailedCreate", message, { component: "replicaset-controller" }));
}
const paged = (story) => story.pages().flatMap(({ kind, pager }) => (kind === "trigger" ? pager : []));

function expectOnlyAffected(story, owner: string) {
  expect(shownIn(story, "#shop")).toEqual([saying(`not yours to fix: see ${owner}.*warning[^]*shop/cart`)]);
  expect(shownIn(story, "#shop")[0]).not.toMatch(/critical|Fix\b|here/);
  expect(shownIn(story, owner)).toEqual([saying("Fix")]);
  expect(shownIn(story, owner)[0]).not.toContain("not yours");
}

test("a webhook that is down pages the owner of its namespace, and only tells the team that it blocks", async () => {
  const story = timeline(TEAMS);
  webhookDown(story);
  await story.until("10m");
  expectOnlyAffected(story, "#policy");
  expect(paged(story)).toEqual(["policy"]);
  expect(shownIn(story, "#platform")).toEqual([]);
});

test("its owner is also found by the labels of its namespace", async () => {
  const story = timeline({
    ...TEAMS,
    routes: [...team("policy", { namespaceLabels: { team: "sec" } }), ...team("shop", { namespace: "shop" })],
  });
  story.at("0m", labelled(story, "east", "policy", { team: "sec" }));
  webhookDown(story);
  await story.until("10m");
  expectOnlyAffected(story, "#policy");
});

test("a webhook with no namespace goes to the cluster's route, or else to the default channel", async () => {
  for (const [routes, owner] of [
    [TEAMS.routes, "#platform"],
    [[{ match: { namespace: "shop" }, channel: "#shop" }], "#fleet-alerts"],
  ] as const) {
    const story = timeline({ ...TEAMS, routes });
    webhookDown(story, "https://hooks.example.com/validate");
    await story.until("10m");
    expectOnlyAffected(story, owner);
  }
});

test("a team's own webhook is its own", async () => {
  const story = timeline(TEAMS);
  webhookDown(story, "https://admit.shop.svc:443/validate");
  await story.until("10m");
  expect(shownIn(story, "#shop")).toEqual([saying("critical[^]*Fix")]);
  expect(paged(story)).toEqual(["shop"]);
});

test("routes by severity alone give one message", async () => {
  const story = timeline({ routes: [{ match: { severity: "critical" }, channel: "#urgent" }] });
  webhookDown(story);
  expect(await story.heardUntil("10m")).toMatchObject([{ channel: "#urgent" }]);
});

test("a team whose route names the cause handles it too", async () => {
  const asked = team("shop", { namespace: "shop", cause: "admission.*" });
  const story = timeline({ ...TEAMS, routes: [...asked, ...TEAMS.routes] });
  webhookDown(story);
  await story.until("10m");
  expect(paged(story).sort()).toEqual(["policy", "shop"]);
});

test.each([
  ["shop", ["#policy"]],
  ["policy", ["#shop"]],
])("a silence on the namespace %s holds for that team alone", async (namespace, channels) => {
  const story = timeline({
    ...TEAMS,
    silences: [{ match: { namespace }, until: "2027-01-01T00:00:00Z", reason: "work" }],
  });
  webhookDown(story);
  expect((await story.heardUntil("10m")).map(({ channel }) => channel)).toEqual(channels);
});

const pullFrom = (host: string) =>
  `Failed to pull image "${host}/cart:2": failed to do request: Head "https://${host}/v2/cart/manifests/2": dial tcp 10.0.0.4:443: connect: connection refused`;

test.each([
  ["#policy", "Failed", pullFrom("images.policy.svc:5000")],
  [
    "#platform",
    "FailedMount",
    'MountVolume.MountDevice failed for volume "data" : driver name ebs.csi.aws.com not found in the list of registered CSI drivers',
  ],
  [
    "#platform",
    "FailedCreatePodSandBox",
    "Failed to create pod sandbox: failed to setup network for sandbox: failed to allocate for range 0: no IP addresses available in range set: 10.1.0.1-10.1.0.254",
  ],
  ["#platform", "NodeNotReady", "Node is not ready"],
])("%s owns what a pod reports as %s", async (owner, reason, message) => {
  const story = timeline(TEAMS);
  story.every("1m", "0m", "15m", event(story.pod("east", "shop/cart"), reason, message));
  await story.until("15m");
  expectOnlyAffected(story, owner);
  expect(paged(story)).not.toContain("shop");
});

function deadNode(story) {
  const pod = story.pod("east", "shop/cart");
  story.at("0m", nodeIs(story.thing("east", "Node", "worker-1"), "NotReady"));
  story.at("0m", event(pod, "NodeNotReady", "Node is not ready"));
  return pod;
}
const evicted = (pod) =>
  event(pod, "TaintManagerEviction", `Marking for deletion Pod shop/${pod.name}`, { type: "Normal" });
const terminating = (pod) =>
  state(pod, () => ({ phase: "Running" }), {
    metadata: { deletionTimestamp: "2026-05-04T08:05:30Z", deletionGracePeriodSeconds: 30 },
  });

test.each([evicted, terminating])(
  "a team is clear once its pods have moved, while the node stays dead (%#)",
  async (goes) => {
    const story = timeline(TEAMS);
    story.at("5m", goes(deadNode(story)));
    const replacement = story.pod("east", "shop/cart", { node: "worker-2" });
    story.at("6m", started(replacement), readyFor(replacement, 0));
    await story.until("5m");
    expectOnlyAffected(story, "#platform");

    const heard = await story.heardUntil("90m");
    expect(heard.filter(({ channel }) => channel === "#shop")).toMatchObject([
      { kind: "post" },
      {
        minute: expect.toSatisfy((minute) => minute < 15),
        text: saying("Your workloads are clear. Still open in #platform"),
      },
    ]);
    expect(await story.incidentsAt("90m")).toMatchObject([{ status: "open", severity: "critical" }]);
    expect(story.pages()).toMatchObject([{ pager: "platform", kind: "trigger" }]);

    story.at("91m", nodeIs(story.thing("east", "Node", "worker-1"), "Ready"));
    expect((await story.heardUntil("2h")).filter(({ channel }) => channel === "#shop")).toHaveLength(2);
    expect(shownIn(story, "#shop")).toEqual([expect.not.stringContaining("Still open")]);
  },
);

test.each([webhookDown, deadNode])("a team's pager rings for a shared fault that no route owns (%#)", async (fault) => {
  const story = timeline({ ...TEAMS, routes: team("shop", { namespace: "shop" }) });
  fault(story);
  await story.until("10m");
  expect(paged(story)).toEqual(["shop"]);
  expect(shownIn(story, "#shop")).toEqual([saying("critical[^]*Fix")]);
  expect(shownIn(story, "#fleet-alerts")).toEqual([saying("critical[^]*Fix")]);
});

test.each([webhookDown, deadNode])("a team's pager rings when the owner's route has none (%#)", async (fault) => {
  const story = timeline({ ...TEAMS, routes: [...team("shop", { namespace: "shop" }), { channel: "#platform" }] });
  fault(story);
  await story.until("10m");
  expect(paged(story)).toEqual(["shop"]);
  expect(shownIn(story, "#shop")).toEqual([saying("critical[^]*Fix")]);
  expect(shownIn(story, "#platform")).toEqual([saying("critical[^]*Fix")]);
});

test("a shared fault's noise is in its owner's digest alone", async () => {
  const story = timeline({ ...TEAMS, digest: { at: "09:00" } });
  webhookDown(story);
  await story.until("2h");
  const noisy = story.messages().filter(({ blocks }) => /Noisiest.*shop\/cart/.test(JSON.stringify(blocks)));
  expect(noisy.map(({ channel }) => channel)).toEqual(["#policy"]);
});

test("a silence on the owner's namespace says what it covers, and what its end frees", async () => {
  const story = timeline(TEAMS);
  webhookDown(story);
  await story.until("10m");
  const place = (namespace: string) =>
    placeSilence(story.ports, {
      match: { namespace },
      until: story.ports.now() + 3_600_000,
      reason: "work",
      owner: "ana",
    });
  const end = async ({ silence }) => afterSilence(story.ports, await endSilence(story.ports, silence.id));
  const [owners, again] = [await place("policy"), await place("policy"), await place("shop")];
  expect(owners.covers).toEqual({ incidents: 1, clusters: ["east"], workloads: ["shop/cart"] });
  expect(await end(owners)).toBe("Still under another silence: 1 open incident, for shop/cart in east.");
  // The affected team's silence does not hold for the owner.
  expect(await end(again)).toBe("No longer silenced: 1 open incident, for shop/cart in east.");
});

test("a team is not clear while its pod has no replacement", async () => {
  const story = timeline(TEAMS);
  story.at("5m", evicted(deadNode(story)));
  await story.until("90m");
  expectOnlyAffected(story, "#platform");
});

test("a team hears each time that it is clear, when nodes die in one cluster after another", async () => {
  const story = timeline(TEAMS);
  for (const [index, cluster] of ["east", "west", "north"].entries()) {
    const pod = story.pod(cluster, "shop/cart");
    const node = story.thing(cluster, "Node", "worker-1");
    story.at(`${20 * index}m`, nodeIs(node, "NotReady"), event(pod, "NodeNotReady", "Node is not ready"));
    story.at(`${20 * index + 5}m`, evicted(pod));
    story.at(`${20 * index + 6}m`, started(story.pod(cluster, "shop/cart", { node: "worker-2" })));
  }
  const heard = (await story.heardUntil("1h")).filter(({ channel }) => channel === "#shop");
  expect(heard.map(({ text }) => text.split(":")[0]).join()).toBe(
    "Warning,Resolved,Back again,Resolved,Back again,Resolved",
  );
});

const HOOK = { type: "webhook", url: "https://automation.example.com/run", secretParameter: "/hooks/run" };
const runbook = (mode: string) => ({
  name: "mend",
  match: { cause: "admission.*" },
  mode,
  action: HOOK,
  trustEvents: true,
});

test("only the owner is offered a runbook", async () => {
  const story = timeline({ ...TEAMS, runbooks: [runbook("approve")] });
  webhookDown(story);
  const heard = await story.heardUntil("10m");
  expect(shownIn(story, "#policy")).toEqual([saying("\\[Run")]);
  expect(shownIn(story, "#shop")).toEqual([expect.not.stringContaining("[Run")]);
  expect(heard.filter(({ channel }) => channel === "#shop")).toHaveLength(1);
});

test.each([
  ["policy", true],
  ["other", false],
])("with a silence on the namespace %s, that a runbook is held is %s", async (namespace, isHeld) => {
  const silences = [{ match: { namespace }, until: "2027-01-01T00:00:00Z", reason: "work" }];
  const story = timeline({ ...TEAMS, runbooks: [runbook("dry-run")], silences });
  webhookDown(story);
  await story.until("10m");
  const [fingerprint] = await incidentIndex(story.ports.table).fingerprints.all();
  const runs = await runStore(story.ports.table, fingerprint).runs.all();
  expect(runs.map(({ reason }) => reason === "silenced")).toEqual([isHeld]);
});

test("status shows an affected team its own warning, and its snooze", async () => {
  const story = timeline(TEAMS);
  webhookDown(story);
  await story.until("10m");
  await asking(story).type("snooze shop/cart 4h", "shop");
  expect((await asking(story).type("status", "shop")).shown).toMatch(/🟠.*not yours.*snoozed by @ana/s);
  expect((await asking(story).type("status", "policy")).shown).toMatch(/🔴/);
});

test.each(["shop", "policy"])("status and a push's preview put a silence on %s in that channel alone", async (name) => {
  const silences = [{ match: { namespace: name }, until: "2027-01-01T00:00:00Z", reason: "work" }];
  const story = timeline({ ...TEAMS, silences });
  webhookDown(story);
  await story.until("10m");
  const [{ standings }] = (await readStatus(story.ports)).open;
  expect(standings.filter(({ reason }) => reason === "silenced")).toMatchObject([{ channel: `#${name}` }]);

  const { config } = story.ports;
  const [{ loses }] = (await previewConfig(story.ports, { ...config, silences: [] }, config)).changed;
  expect(loses.map(({ what }) => what).filter((what) => what.startsWith("channel"))).toEqual([`channel #${name}`]);
});
