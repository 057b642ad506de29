import { expect, test, vi } from "vitest";
import { takeSnapshot } from "../../lib/agent/snapshot.ts";
import * as k from "../support/kube-objects.ts";
import { fakeCluster, pacing, until } from "../support/live-agent.ts";

vi.setConfig({ testTimeout: 30_000 });

const kindOf = (kind: string, group = "example.com", more: object = {}) => ({
  ...{ group, version: "v1", kind, resource: `${kind.toLowerCase()}s` },
  ...more,
});

function custom(kind: string, name: string, ready: boolean) {
  const words = ready ? { reason: "Synced" } : { reason: "SyncFailed", message: "the broker refused" };
  const conditions = [k.condition("Ready", ready ? "True" : "False", k.START, words)];
  return k.object("example.com/v1", kind, name, { spec: { password: "a-spec-value" }, status: { conditions } });
}

const FAILED = { resource: { group: "example.com", health: "failed" }, reason: "SyncFailed" };

test("a kind that is installed later is found, and its object is followed until it is well or gone", async () => {
  const { kube, watch, hears, observations } = await fakeCluster();
  const agent = await watch();
  kube.kinds.push(kindOf("Topic"));
  kube.put(custom("Topic", "orders", false), custom("Topic", "refunds", false), custom("Topic", "mail", true));
  await hears("orders", FAILED);
  await hears("refunds", FAILED);
  expect(agent.status().objects).toBe(2);

  kube.put(custom("Topic", "orders", true));
  await hears("orders", { resource: { health: "healthy" } });
  kube.delete({ ...custom("Topic", "refunds", false), status: undefined });
  await hears("refunds", { deleted: true });
  expect(JSON.stringify(observations())).not.toMatch(/a-spec-value|"mail"/);
});

test("an object that has long been not ready is sent with its reason, and followed until it is ready", async () => {
  const { kube, watch, hears } = await fakeCluster();
  kube.kinds.push(kindOf("Topic"));
  const waiting = { type: "Ready", status: "False", reason: "Creating", lastTransitionTime: "2020-01-01T00:00:00Z" };
  const metadata = { ...custom("Topic", "orders", true).metadata, creationTimestamp: waiting.lastTransitionTime };
  kube.put({ ...custom("Topic", "orders", true), metadata, status: { conditions: [waiting] } });
  await watch();
  await hears("orders", { resource: { health: "unclear" }, conditions: [{ status: "False", reason: "Creating" }] });

  kube.put(custom("Topic", "orders", true));
  await hears("orders", { resource: { health: "healthy" } });
});

test("only kinds with objects and a status are watched, and nothing that holds credentials is asked for", async () => {
  const { kube, watch, hears } = await fakeCluster();
  const undeclared = { hasStatus: false };
  kube.kinds.push(...["Secret", "AccessToken", "PipelineRun", "Empty"].map((kind) => kindOf(kind)));
  kube.kinds.push(kindOf("Report", "example.com", undeclared), kindOf("App", "example.com", undeclared));
  kube.put(...["Secret", "AccessToken", "PipelineRun", "App"].map((kind) => custom(kind, kind.toLowerCase(), false)));
  kube.put(k.object("example.com/v1", "Report", "scan"));
  const agent = await watch();
  await hears("app", FAILED);
  expect(agent.status().discovered.map(({ kind }) => kind.kind)).toEqual(["App"]);

  const access = { cluster: { server: kube.url }, user: { token: kube.token } };
  const { observations, missed } = await takeSnapshot(access, "east");
  expect([observations, missed]).toMatchObject([[{ object: { name: "app" }, ...FAILED }], []]);
  expect(kube.requests.filter(({ pathname }) => /secrets|tokens|runs/.test(pathname))).toEqual([]);
});

test("a group that the role does not allow is named, seldom asked for, and watched once it is allowed", async () => {
  const { kube, watch, hears, heartbeat } = await fakeCluster();
  kube.kinds.push(kindOf("Topic"));
  kube.refused.set("topics", 403);
  kube.put(custom("Topic", "orders", false));
  const access = { cluster: { server: kube.url }, user: { token: kube.token } };
  expect((await takeSnapshot(access, "east")).missed).toEqual([{ resource: "*.example.com", reason: "forbidden" }]);

  await watch({ pacing: { ...pacing, recheck: 100 } });
  await until(() => expect(heartbeat()).toMatchObject({ forbidden: [], unread: { groups: ["example.com"] } }));
  kube.refused.clear();
  await hears("orders", FAILED);
  await until(() => expect(heartbeat()?.unread).toBeUndefined());
});

test("a huge kind is named and dropped, and a kind that fails all over is kept to its share", async () => {
  const { kube, watch, heartbeat } = await fakeCluster();
  kube.kinds.push(kindOf("Lease"), kindOf("Topic"));
  for (let n = 0; n <= 10_000; n++) kube.put(k.object("example.com/v1", "Lease", `lease-${n}`));
  for (let n = 0; n < 600; n++) kube.put(custom("Topic", `topic-${n}`, false));
  const agent = await watch({ pacing: { ...pacing, recheck: 60_000 } });
  await until(() => expect(heartbeat()?.unread).toEqual({ groups: [], tooMany: ["leases.example.com"] }));
  await until(() => expect(agent.status().discovered).toMatchObject([{ kind: { kind: "Topic" }, lists: 1 }]));
  expect(agent.status().objects).toBe(500);
});

test("a chatty kind loses its watch, and its failures are still found by listing", async () => {
  const { kube, watch, hears } = await fakeCluster();
  kube.kinds.push(kindOf("Topic"));
  kube.put(custom("Topic", "busy", true));
  const agent = await watch({ pacing: { ...pacing, recheck: 1000 } });
  await until(() => expect(agent.status().discovered).toMatchObject([{ status: "watching" }]));
  for (let n = 0; n < 10_000; n++) kube.put(custom("Topic", "busy", true));
  kube.put(custom("Topic", "orders", false));
  await hears("orders", FAILED);
  expect(agent.status().changes).toBeLessThan(10_000);
});

test("another project's Node is not taken for one of the cluster's", async () => {
  const { kube, watch, hears, observations } = await fakeCluster();
  kube.kinds = [...kube.kinds.filter(({ kind }) => kind !== "Node"), kindOf("Node")];
  kube.put(custom("Node", "worker-1", false));
  await watch();
  await hears("worker-1", FAILED);
  expect(observations().map(({ object }) => object.kind)).toEqual(["Node.example.com"]);
});
