import { describe, expect, test } from "vitest";
import { runsOf } from "../../lib/runbooks/runs-of.ts";
import {
  crashLoop,
  event,
  jobFailed,
  missingSecret,
  probeRefused,
  replicas,
  started,
  type Thing,
  unschedulable,
} from "../support/happenings.ts";
import { timeline } from "../support/timeline.ts";

const range = (length: number) => Array.from({ length }, (_, index) => index);
const titles = (incidents) => incidents.map(({ hint }) => hint.title).sort();
const posts = (heard) => heard.filter(({ kind }) => kind === "post");

const missingImage = (pod: Thing, image: string, container = "app") =>
  event(pod, "Failed", `Failed to pull image "${image}": rpc error: code = NotFound desc = ${image}: not found`, {
    fieldPath: `spec.containers{${container}}`,
  });
const refused = (thing: Thing, error: string) => event(thing, "FailedCreate", `Error creating: ${error}`);
const gatekeeper = (name: string) =>
  `admission webhook "validation.gatekeeper.sh" denied the request: [${name}] it is not allowed`;
const kyverno = (name: string) =>
  `admission webhook "validate.kyverno.svc-fail" denied the request: \n\nresource Pod/shop/api-x was blocked due to the following policies \n\n${name}:\n  check: 'validation error: no'`;

describe("faults that need different fixes", () => {
  test.each([
    ["ReplicaSet", "FailedCreate", gatekeeper("owner-label"), gatekeeper("no-latest")],
    ["ReplicaSet", "FailedCreate", kyverno("require-probes"), kyverno("signed-images")],
    ["ReplicaSet", "FailedCreate", "no PriorityClass with name a was found", "no PriorityClass with name b was found"],
    ["Pod", "Failed", "couldn't find key URL in Secret shop/db", "couldn't find key URL in Secret shop/queue"],
    ["Pod", "Failed", 'Failed to pull image "a:1": manifest unknown', 'Failed to pull image "b:1": manifest unknown'],
    ["Pod", "Evicted", "The node was low on resource: memory.", "The node was low on resource: ephemeral-storage."],
    ["Pod", "FailedScheduling", "1 Insufficient nvidia.com/gpu.", "1 Insufficient hugepages-2Mi."],
    ["Pod", "FailedScheduling", "1 node(s) had untolerated taint {a: }.", "1 node(s) had untolerated taint {b: }."],
    ["Service", "SyncLoadBalancerFailed", "TooManyLoadBalancers", "AccessDenied"],
  ])("are two incidents: %s %s %j", async (kind, reason, one, other) => {
    const story = timeline();
    story.every("1m", "0m", "9m", event(story.thing("east", kind, "shop/api"), reason, one));
    story.every("1m", "0m", "9m", event(story.thing("west", kind, "shop/api"), reason, other));
    story.every("1m", "0m", "9m", event(story.thing("north", kind, "shop/api"), reason, other));
    const incidents = await story.incidentsAt("10m");
    expect(incidents.map(({ clusters }) => clusters.join()).sort()).toEqual(["east", "north,west"]);
  });

  test("a policy's own name is in the title", async () => {
    const story = timeline();
    story.at("0m", refused(story.thing("east", "ReplicaSet", "shop/api"), kyverno("require-probes")));
    expect(titles(await story.incidentsAt("5m"))).toEqual(["Changes are denied by policy require-probes"]);
  });

  test("CPU here and memory there are both named", async () => {
    const story = timeline();
    story.at("0m", unschedulable(story.pod("bank", "default/api"), "3 Insufficient cpu"));
    story.at("0m", unschedulable(story.pod("games", "default/api"), "3 Insufficient memory"));
    expect(titles(await story.incidentsAt("5m"))).toEqual([
      "Pods cannot be scheduled: no node has enough cpu (bank) or memory (games)",
    ]);
  });

  test("two containers of one pod, each without its image, are two incidents", async () => {
    const story = timeline();
    const pod = story.pod("east", "shop/cart");
    story.at("0m", missingImage(pod, "shop/cart:2"));
    story.at("5m", missingImage(pod, "shop/proxy:7", "proxy"));
    expect(await story.incidentsAt("10m")).toMatchObject([{ status: "open" }, { status: "open" }]);
  });
});

describe("a fault whose words keep changing stays one open message", () => {
  const tainted = (...keys: string[]) => keys.map((key) => `1 node(s) had untolerated taint {${key}: }`).join(", ");
  test.each([
    ["resources", (pod: Thing, n: number) => unschedulable(pod, `3 Insufficient ${n % 2 ? "cpu" : "memory"}`)],
    ["taints", (pod: Thing, n: number) => unschedulable(pod, n < 2 ? tainted("a") : tainted("a", `pool-${n}`))],
    ["tags", (pod: Thing, n: number) => missingImage(pod, `shop/cart:${n}`)],
    ["policies", (pod: Thing, n: number) => refused(pod, gatekeeper(`rule-${n % 3}`))],
  ])("%s", async (_, fault) => {
    const story = timeline();
    const pod = story.pod("east", "shop/cart");
    for (const n of range(16)) story.at(`${15 * n}m`, fault(pod, n));
    expect(await story.heardUntil("230m")).toMatchObject([{ kind: "post" }]);
  });

  test("an image is the same however the runtime spells it", async () => {
    const story = timeline();
    story.at("0m", missingImage(story.pod("east", "shop/cache"), "redis:99"));
    story.at("0m", missingImage(story.pod("west", "mail/queue"), "docker.io/library/redis:99"));
    expect(titles(await story.incidentsAt("5m"))).toEqual([
      "Pods of 2 workloads cannot start: their image does not exist, in 2 namespaces",
    ]);
  });
});

describe("one fix", () => {
  const tenants = (story, count: number): Thing[] => range(count).map((n) => story.pod("east", `tenant-${n}/app`));

  test.each([
    ["a missing tag", (pod: Thing) => missingImage(pod, "tenant/app:9")],
    ["a missing Secret", (pod: Thing) => missingSecret(pod, "licence")],
    ["a crash loop", crashLoop],
    ["a probe", probeRefused],
  ])("%s in 20 tenants is one message that says so", async (_, fault) => {
    const story = timeline();
    story.every("2m", "0m", "14m", ...tenants(story, 20).map(fault));
    expect(posts(await story.heardUntil("15m"))).toHaveLength(1);
    expect(titles(await story.incidentsAt("15m"))).toEqual([expect.stringMatching(/, in 20 namespaces$/)]);
  });

  test("the last tenants to recover stay in the same incident", async () => {
    const story = timeline();
    const pods = tenants(story, 6);
    story.every("2m", "0m", "8m", ...pods.map((pod) => missingSecret(pod, "licence")));
    story.at("10m", ...pods.slice(1).map(started));
    story.every("2m", "10m", "58m", missingSecret(pods[0], "licence"));
    story.at("60m", started(pods[0]));
    expect(await story.incidentsAt("59m")).toMatchObject([{ status: "open" }]);
    expect(await story.incidentsAt("70m")).toMatchObject([{ status: "resolved" }]);
    expect(posts(await story.heardUntil("70m"))).toHaveLength(1);
  });

  test("a few teams' workloads of one name stay apart, and so do many that fail in different words", async () => {
    const story = timeline();
    const errors = ["no leader", "disk is slow", "bad login", "queue is full", "cache is cold", "licence is over"];
    story.at("0m", ...range(4).map((n) => missingSecret(story.pod("east", `team-${n}/api`), "tls")));
    const probes = errors.map((error, n) =>
      event(story.pod("east", `team-${n}/web`), "Unhealthy", `Readiness probe failed: ${error}`),
    );
    story.every("1m", "0m", "9m", ...probes);
    expect(await story.incidentsAt("10m")).toHaveLength(10);
  });

  test("Jobs with generated names are one message, and keep their own names for routes", async () => {
    const story = timeline({ routes: [{ match: { workload: "sync-*" }, channel: "#sync" }] });
    for (const n of range(12)) story.at(`${5 * n}m`, jobFailed(story.thing("east", "Job", `ops/sync-3fa${n}c2d`)));
    expect(posts(await story.heardUntil("60m"))).toMatchObject([{ channel: "#sync" }]);
  });

  test.each([
    ["beside a plainly random one", ["x7k2p", "kebua", "motiv", "a3rel"], 1],
    ["that are many", ["kebua", "motiv", "arelo", "zuvik", "opend", "itaxe"], 1],
    ["that somebody chose", ["mysql", "redis", "mongo"], 3],
  ])("Jobs with suffixes like words %s", async (_, suffixes, messages) => {
    const story = timeline();
    story.at("0m", ...suffixes.map((suffix) => jobFailed(story.thing("east", "Job", `ops/sync-${suffix}`))));
    expect(posts(await story.heardUntil("20m"))).toHaveLength(messages);
  });

  test("later runs join their series, however their suffixes read", async () => {
    const story = timeline();
    for (const [n, suffix] of ["x7k2p", "kebua", "motiv", "arelo"].entries())
      story.at(`${50 * n}m`, jobFailed(story.thing("east", "Job", `ops/sync-${suffix}`)));
    expect(posts(await story.heardUntil("170m"))).toHaveLength(1);
  });

  test("routes, silences and runbooks cover exactly their share", async () => {
    const story = timeline({
      routes: [{ match: { namespace: "tenant-9" }, channel: "#nine" }],
      silences: [{ match: { namespace: "tenant-2*" }, until: "2030-01-01T00:00:00Z", reason: "leaving" }],
      runbooks: [
        { name: "retry", match: { namespace: "tenant-8" }, action: { type: "delete-pod" }, trustEvents: true },
      ],
    });
    const pods = tenants(story, 30);
    story.every("1m", "0m", "9m", ...pods.map((pod) => missingImage(pod, "tenant/app:9")));
    await story.until("10m");

    const shown = new Map(story.messages().map(({ channel, blocks }) => [channel, JSON.stringify(blocks)]));
    expect([...shown.keys()].sort()).toEqual(["#fleet-alerts", "#nine"]);
    expect([...new Set(shown.get("#nine")?.match(/tenant-\d+/g))]).toEqual(["tenant-9"]);
    expect(shown.get("#nine")).toContain("Failed to pull image");
    expect(shown.get("#fleet-alerts")).toContain("in 18 namespaces");
    expect((await runsOf(story.ports.table)).map(({ workload }) => workload)).toEqual(["tenant-8/app"]);
  });

  test("one tenant that is wholly down is critical for itself alone", async () => {
    const story = timeline({ routes: [{ match: { severity: "critical" }, channel: "#urgent" }] });
    story.every("1m", "0m", "9m", ...tenants(story, 3).map((pod) => missingImage(pod, "tenant/app:9")));
    story.at("0m", replicas(story.thing("east", "Deployment", "tenant-1/app"), 0, 3));
    const told = posts(await story.heardUntil("10m")).map(({ channel, text }) => `${channel} ${text}`);
    expect(told.sort()).toEqual([
      expect.stringMatching(/^#fleet-alerts Warning: .* in 2 namespaces/),
      expect.stringMatching(/^#urgent Critical: .*tenant-1\/app$/),
    ]);
  });

  test("a series that fails for a long time keeps its count, and names only its recent runs", async () => {
    const story = timeline({ routes: [{ match: { workload: "sync-*" }, channel: "#sync" }] });
    for (const n of range(120)) story.at(`${5 * n}m`, jobFailed(story.thing("east", "Job", `ops/sync-3fa${n}c2d`)));
    const [incident, ...others] = await story.incidentsAt("600m");
    expect([incident.status, incident.occurrences, others]).toEqual(["open", 120, []]);
    expect(incident.workloads).toContain("ops/sync-*");
    expect(incident.workloads.length).toBeLessThan(30);
    expect(posts(await story.heardUntil("600m"))).toMatchObject([{ channel: "#sync" }]);
  });
});
