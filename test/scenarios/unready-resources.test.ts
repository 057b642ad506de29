// Custom resources that stay not ready, and name no failure.
import { expect, test } from "vitest";
import { createTracker } from "../../lib/agent/follow/tracker.ts";
import { pacingFor } from "../../lib/agent/pacing.ts";
import { iso, minutes } from "../../lib/core/time.ts";
import { missingSecret, state, type Thing } from "../support/happenings.ts";
import { START, timeline } from "../support/timeline.ts";

const condition = (type: string, status: string, minute: number, reason?: string, message?: string) => ({
  ...{ type, status, reason, message },
  lastTransitionTime: iso(START + minutes(minute)),
});
const having = (thing: Thing, apiVersion: string, ...conditions: object[]) =>
  state(thing, () => ({ conditions }), { apiVersion });

const GATEWAYS = "gateway.networking.k8s.io/v1";
const UNASSIGNED = condition("Programmed", "False", 0, "AddressNotAssigned");

function edge() {
  const story = timeline();
  const thing = story.thing("east", "Gateway", "shop/edge");
  return { story, gateway: (...conditions: object[]) => having(thing, GATEWAYS, ...conditions) };
}

test("time alone opens it after an hour, and it resolves when it turns ready", async () => {
  const { story, gateway } = edge();
  story.at("0m", gateway(UNASSIGNED));
  story.at("90m", gateway(condition("Programmed", "True", 90)));

  expect(await story.heardUntil("59m")).toEqual([]);
  expect(await story.incidentsAt("62m")).toMatchObject([{ cause: "resource.unhealthy", status: "open" }]);
  expect(JSON.stringify(story.messages())).toMatch(/is not ready.*AddressNotAssigned/);
  expect(await story.incidentsAt("95m")).toMatchObject([{ status: "resolved" }]);
});

test("the message says for how long, and the reason", async () => {
  const { story, gateway } = edge();
  story.at("0m", gateway(condition("Programmed", "False", -750, "AddressNotAssigned")));

  await story.heardUntil("2m");
  expect(JSON.stringify(story.messages())).toMatch(/is not ready.*for 12 hours or more.*AddressNotAssigned/);
});

test("one that is ready within the hour is never told", async () => {
  const { story, gateway } = edge();
  story.at("0m", gateway(UNASSIGNED));
  story.at("50m", gateway(condition("Programmed", "True", 50)));

  expect(await story.heardUntil("180m")).toEqual([]);
});

test("one that is paused within the hour is never told", async () => {
  const { story, gateway } = edge();
  story.at("0m", gateway(UNASSIGNED));
  story.at("50m", gateway(UNASSIGNED, condition("Paused", "True", 50)));

  expect(await story.heardUntil("180m")).toEqual([]);
});

test("it resolves when its main condition is met, whatever else is still under way", async () => {
  const { story, gateway } = edge();
  story.at("0m", gateway(UNASSIGNED));
  story.at("90m", gateway(condition("Programmed", "True", 90), condition("Accepted", "Unknown", 90, "Pending")));

  expect(await story.incidentsAt("95m")).toMatchObject([{ status: "resolved" }]);
});

test("a controller that goes between an error and a neutral reason has one message", async () => {
  const { story, gateway } = edge();
  for (const [turn, reason] of ["Pending", "Invalid", "Pending", "Invalid"].entries())
    story.at(`${turn * 20}m`, gateway(condition("Programmed", "False", -120, reason)));

  expect(await story.incidentsAt("100m")).toMatchObject([{ status: "open" }]);
  expect(story.messages()).toHaveLength(1);
});

test("an ordinary change soon after a failure was mended does not bring that back", async () => {
  const { story, gateway } = edge();
  story.at("0m", gateway(condition("Programmed", "False", 0, "Invalid")));
  story.at("15m", gateway(condition("Programmed", "True", 15)));
  story.at("22m", gateway(condition("Programmed", "False", 22, "Pending")));

  expect(await story.incidentsAt("40m")).toMatchObject([{ status: "resolved" }]);
});

test.each([
  ["prometheus-main-0", undefined, ["volume.secret-missing"]],
  ["prometheus-main-shard-1-0", "shard 1: pod prometheus-main-shard-1-0: not ready", ["volume.secret-missing"]],
  ["prometheus-other-0", undefined, ["resource.unhealthy", "volume.secret-missing"]],
])("a Prometheus folds only into the fault of its own pod: %s", async (pod, message, causes) => {
  const story = timeline();
  const down = condition("Available", "False", -120, "NoPodReady", message);
  story.at(
    "0m",
    having(story.thing("east", "Prometheus", "shop/main"), "monitoring.coreos.com/v1", down),
    missingSecret(story.thing("east", "Pod", `shop/${pod}`), "tls"),
  );

  expect((await story.incidentsAt("10m")).map(({ cause }) => cause).toSorted()).toEqual(causes);
});

test("an object and the parts that are named after it are one incident", async () => {
  const story = timeline();
  const waiting = condition("Ready", "Unknown", -120, "Creating");
  const part = { ...story.thing("east", "Instance", "shop/web"), owner: { kind: "Database", name: "web" } };
  const both = [story.thing("east", "Database", "shop/web"), part];
  story.at("0m", ...both.map((thing) => having(thing, "db.example.com/v1", waiting)));

  expect(await story.incidentsAt("10m")).toMatchObject([{ subject: "Database", objects: 2 }]);
});

test.each([
  ["dependency 'flux/base' is not ready", ["addon.gitops-failed"]],
  ["dependency 'flux/bsae' not found", ["addon.gitops-failed", "resource.unhealthy"]],
])("a Kustomization that has long said %s", async (message, causes) => {
  const story = timeline();
  const unready = (name: string, reason: string, words: string) =>
    having(
      story.thing("east", "Kustomization", name),
      "kustomize.toolkit.fluxcd.io/v1",
      condition("Ready", "False", -120, reason, words),
    );
  story.at(
    "0m",
    unready("flux/base", "BuildFailed", "no such file"),
    unready("shop/apps", "DependencyNotReady", message),
  );

  expect((await story.incidentsAt("10m")).map(({ cause }) => cause).toSorted()).toEqual(causes);
});

const connected = (story: ReturnType<typeof timeline>, kind: string, name: string, reason: string, words: string) =>
  having(
    story.thing("east", kind, name),
    "sql.cnrm.cloud.google.com/v1beta1",
    condition("Ready", "False", -120, reason, words),
  );
const awaiting = (kind: string, name: string) =>
  ["DependencyNotReady", `reference ${kind} ${name} is not ready`] as const;

test("one that waits for a dependency which nothing reports is told itself", async () => {
  const story = timeline();
  story.at("0m", connected(story, "SQLUser", "shop/app", ...awaiting("SQLInstance", "data/orders")));

  expect(await story.incidentsAt("10m")).toMatchObject([{ subject: "SQLUser", status: "open" }]);
});

test.each([
  ["shop/main", "shop/app"],
  ["data/main", "shop/app"],
  ["shop/orders", "shop/orders"],
])("all that waits for the failed %s is told under it, as %s is", async (instance, user) => {
  const story = timeline();
  story.at(
    "0m",
    connected(story, "SQLInstance", instance, "UpdateFailed", "Update call failed: quota"),
    connected(story, "SQLDatabase", "shop/orders", ...awaiting("SQLInstance", instance)),
    connected(story, "SQLUser", user, ...awaiting("SQLDatabase", "shop/orders")),
  );

  expect(await story.incidentsAt("10m")).toMatchObject([{ subject: "SQLInstance" }]);
  expect(story.messages()).toHaveLength(1);
});

test("two that wait for each other are told once", async () => {
  const story = timeline();
  story.at(
    "0m",
    connected(story, "SQLDatabase", "shop/orders", ...awaiting("SQLUser", "shop/app")),
    connected(story, "SQLUser", "shop/app", ...awaiting("SQLDatabase", "shop/orders")),
  );

  expect(await story.incidentsAt("10m")).toMatchObject([{ status: "open" }]);
});

function watched() {
  const { story, gateway } = edge();
  let now = START;
  const tracker = createTracker({
    cluster: "east",
    catalogue: story.ports.catalogue,
    pacing: pacingFor(minutes(1)),
    now: () => now,
    currentAt: () => now,
    isCurrent: () => true,
    passEvent: () => {},
  });
  const kind = { group: "gateway.networking.k8s.io", version: "v1", resource: "gateways", kind: "Gateway" };
  const receiver = tracker.receiverFor(kind);
  const take = (one: object, more: object = {}) =>
    receiver.take({ ...gateway(one).raw({ at: now, first: now, count: 1, id: "" }), ...more }, false);
  function releasedAt(minute: number): unknown[] {
    now = START + minutes(minute);
    return tracker.release(10).map(({ state }) => state.resource?.health);
  }

  return { take, releasedAt, endList: receiver.listing(kind.kind) };
}

test("an agent sends it after an hour and keeps it fresh, although nothing writes to it", () => {
  const { take, releasedAt, endList } = watched();
  endList();
  take(UNASSIGNED);
  expect([1, 30, 59, 60, 61, 70, 86].map(releasedAt)).toEqual([[], [], [], [], ["unclear"], [], ["unclear"]]);
  take(condition("Programmed", "True", 86));
  expect(releasedAt(87)).toEqual(["healthy"]);
});

const SINCE_FRIDAY = condition("Programmed", "False", -3000, "NoResources");

test("an agent that starts goes by the date of what it finds", () => {
  const { take, releasedAt, endList } = watched();
  take(SINCE_FRIDAY);
  endList();
  expect([1, 2].flatMap(releasedAt)).toEqual(["unclear"]);
});

test.each([{ replicas: 0 }, { hibernate: true }])("what wakes from %j gets an hour from then", (spec) => {
  const { take, releasedAt, endList } = watched();
  take(SINCE_FRIDAY, { spec });
  endList();
  releasedAt(10);
  take(SINCE_FRIDAY);
  expect([11, 12, 40].flatMap(releasedAt)).toEqual([]);
  take({ ...SINCE_FRIDAY, reason: "Pending" });
  expect([41, 69].flatMap(releasedAt)).toEqual([]);
  expect([70, 71].flatMap(releasedAt)).toEqual(["unclear"]);
});

test("a change to its spec does not start the hour again", () => {
  const { take, releasedAt, endList } = watched();
  const metadata = { name: "edge", namespace: "shop", generation: 2 };
  endList();
  take(UNASSIGNED, { metadata });
  releasedAt(30);
  take({ ...UNASSIGNED, observedGeneration: 1 }, { metadata });
  take({ ...UNASSIGNED, observedGeneration: 2 }, { metadata });
  expect([31, 60, 61].flatMap(releasedAt)).toEqual(["unclear"]);
});

test("a pool's stuck NodeClaims are one message for the fleet, until the last is ready", async () => {
  const story = timeline();
  const claim = (cluster: string, pool: string, suffix: string) =>
    story.thing(cluster, "NodeClaim", `${pool}-${suffix}`, { owner: { kind: "NodePool", name: pool } });
  const claims = [claim("east", "gpu", "x7k2p"), claim("east", "gpu", "b9d4q"), claim("west", "gpu", "m5r8t")];
  const stuck = condition("Ready", "Unknown", 0, "AwaitingReconciliation");
  for (const one of [...claims, claim("east", "arm", "c2f6w")]) story.at("0m", having(one, "karpenter.sh/v1", stuck));
  for (const [index, one] of claims.entries()) {
    const minute = 70 + 10 * index;
    story.at(`${minute}m`, having(one, "karpenter.sh/v1", condition("Ready", "True", minute)));
  }
  const gpu = async (time: string) => (await story.incidentsAt(time)).find(({ objects }) => objects === 3);

  expect(await gpu("62m")).toMatchObject({ status: "open", clusters: ["east", "west"] });
  expect(await gpu("88m")).toMatchObject({ status: "open" });
  expect(await gpu("96m")).toMatchObject({ status: "resolved" });
  expect(story.slack().filter(({ kind }) => kind === "post")).toHaveLength(2);
});
