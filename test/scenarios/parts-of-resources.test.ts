// One stuck thing is told once, although its parts have other names.
import { expect, test } from "vitest";
import { iso, minutes } from "../../lib/core/time.ts";
import { missingSecret, state } from "../support/happenings.ts";
import { START, timeline } from "../support/timeline.ts";

const condition = (type: string, status: string, minute: number, reason?: string, message?: string) => ({
  ...{ type, status, reason, message },
  lastTransitionTime: iso(START + minutes(minute)),
});

function management() {
  const story = timeline();
  function object(kind: string, name: string, deployment?: string) {
    const labels = { "cluster.x-k8s.io/cluster-name": "edge", "cluster.x-k8s.io/deployment-name": deployment };
    const thing = story.thing("hub", kind, `fleet/${name}`, { labels: labels as Record<string, string> });
    return (status: string, minute: number, reason = "WaitingForInfrastructure") =>
      state(thing, () => ({ conditions: [condition("Ready", status, minute, reason)] }), {
        apiVersion: "cluster.x-k8s.io/v1beta1",
      });
  }
  return {
    story,
    cluster: object("Cluster", "edge"),
    pool: object("MachineDeployment", "edge-workers"),
    first: object("Machine", "edge-control-plane-x7k2p"),
    workers: ["q4w8z", "m2n6b"].map((end) => object("Machine", `edge-workers-5hx9c-${end}`, "edge-workers")),
  };
}

test("a Cluster and its Machines that never come up are one message", async () => {
  const { story, cluster, pool, first, workers } = management();
  story.every("25m", "60m", "160m", cluster("False", 0), pool("False", 0));
  story.every("25m", "63m", "163m", ...[first, ...workers].map((one) => one("False", 3)));
  story.at("170m", ...[cluster, pool, first, ...workers].map((one) => one("True", 170)));

  expect(await story.incidentsAt("165m")).toMatchObject([{ subject: "Cluster", status: "open" }]);
  expect(await story.incidentsAt("180m")).toMatchObject([{ status: "resolved" }]);
  expect(story.messages()).toHaveLength(1);
});

test("a Machine that is still stuck when its Cluster has come up is told", async () => {
  const { story, cluster, first } = management();
  story.at("0m", cluster("False", -120));
  story.every("25m", "0m", "75m", first("False", -120));
  story.at("30m", cluster("True", 30));

  const open = (await story.incidentsAt("80m")).filter(({ status }) => status === "open");
  expect(open).toMatchObject([{ subject: "Machine" }]);
});

test("the Machines of a working Cluster are told under their MachineDeployment", async () => {
  const { story, cluster, pool, workers } = management();
  story.at("0m", cluster("True", -900), ...[pool, ...workers].map((one) => one("False", -120)));

  expect(await story.incidentsAt("10m")).toMatchObject([{ subject: "MachineDeployment" }]);
});

test("a Machine that names a failure is not hidden under its Cluster", async () => {
  const { story, cluster, first } = management();
  story.at("0m", cluster("False", -120), first("False", -120, "InstanceProvisionFailed"));

  expect((await story.incidentsAt("10m")).map(({ subject }) => subject)).toContain("Machine");
});

test("a part of any operator is told under its owner", async () => {
  const story = timeline();
  const owner = { kind: "Database", name: "orders" };
  const things = [story.thing("east", "Database", "shop/orders"), story.thing("east", "Shard", "shop/a", { owner })];
  const conditions = [condition("Ready", "False", -120, "Creating")];
  story.at("0m", ...things.map((thing) => state(thing, () => ({ conditions }), { apiVersion: "db.example.com/v1" })));

  expect(await story.incidentsAt("10m")).toMatchObject([{ subject: "Database" }]);
});

const kafka = (message: string) => ({ conditions: [condition("NotReady", "True", -120, "TimeoutException", message)] });
const mongo = (ready: number) => ({
  state: "initializing",
  replsets: { rs0: { size: 3, ready } },
  conditions: [condition("initializing", "True", -120)],
});
const KAFKA = ["Kafka", "kafka.strimzi.io/v1beta2"] as const;
const MONGO = ["PerconaServerMongoDB", "psmdb.percona.com/v1"] as const;

test.each([
  [...KAFKA, kafka("Timed out waiting for Pods resource main-brokers-0 in namespace shop"), "main-brokers-0", 1],
  [...KAFKA, kafka("Error while waiting for restarted pod main-brokers-2"), "main-brokers-2", 1],
  [...KAFKA, kafka("Timed out waiting for Service resource main-external"), "main-brokers-0", 2],
  [...MONGO, mongo(2), "main-rs0-2", 1],
  [...MONGO, mongo(3), "main-cfg-0", 2],
])("a %s folds only into the fault of the pod that it waits for (%#)", async (kind, apiVersion, status, pod, count) => {
  const story = timeline();
  story.at(
    "0m",
    state(story.thing("east", kind, "shop/main"), () => status, { apiVersion }),
    missingSecret(story.thing("east", "Pod", `shop/${pod}`), "tls"),
  );

  const incidents = await story.incidentsAt("10m");
  expect(incidents.map(({ cause }) => cause)).toContain("volume.secret-missing");
  expect(incidents).toHaveLength(count);
});

test.each([
  ["web-00001", ["volume.secret-missing"]],
  ["other-00001", ["resource.unhealthy", "volume.secret-missing"]],
])("a Knative Service that failed to start, beside a pod of the revision %s", async (revision, causes) => {
  const story = timeline();
  const owner = { kind: "Service", name: "web" };
  const failed = (kind: string, reason: string, more: object = {}) =>
    state(
      story.thing("east", kind, "shop/web", kind === "Service" ? {} : { owner }),
      () => ({ conditions: [condition("Ready", "False", -20, reason)], ...more }),
      { apiVersion: "serving.knative.dev/v1" },
    );
  const newest = { latestCreatedRevisionName: "web-00001" };
  story.at(
    "0m",
    failed("Service", "RevisionMissing", newest),
    failed("Configuration", "RevisionFailed", newest),
    failed("Route", "RevisionMissing"),
    missingSecret(story.pod("east", `shop/${revision}-deployment`), "tls"),
  );

  expect((await story.incidentsAt("10m")).map(({ cause }) => cause).toSorted()).toEqual(causes);
});
