import { expect, test } from "vitest";
import { KINDS, readState } from "../../../lib/diagnosis/kinds/index.ts";
import { readText } from "../../../lib/intake/text/index.ts";
import { defaultConfig } from "../../../lib/runtime/config/schema.ts";
import { explain } from "../../../lib/runtime/simulation/offline.ts";
import { at, catalogue, condition, object, read, stamp, stateAt } from "./support.ts";

const HALF_A_DAY = at(12 * 60 + 5);
const unready = (reason = "Creating", message = undefined) => condition("Ready", "False", 5, reason, message);
const of = (kind, conditions, { status, ...rest } = {}) =>
  object(kind, { conditions, ...status }, { apiVersion: "db.example.com/v1", ...rest });
const database = (...conditions) => of("Database", conditions);
const beside = (rest) => of("Database", [unready()], rest);

test.each([
  ["[Ready] is False", database(unready())],
  ["[Ready] is False", database(condition("Ready", "False", 5))],
  ["[Ready] is False", database(unready("NotCompleted"), condition("SetupCompleted", "True", 1))],
  ["[Ready] is False", database(unready("ReconcileSucceeded"))],
  ["[Ready] is False", database(unready("NoReplicasAvailable"))],
  ["[Ready] is False", database(unready("DependencyNotReady"))],
  ["[Ready] is False", beside({ spec: { replicas: 2, enabled: true }, status: { phase: "Provisioning" } })],
  ["[Ready] is False: pod approval-0 is starting", database(unready("Waiting", "pod approval-0 is starting"))],
  ["[Ready] is Unknown", database(condition("Ready", "Unknown", 5, "Uninitialized"))],
  ["[NotReady] is True", database(condition("NotReady", "True", 5, "Creating"))],
  [
    "[Available] is False",
    database(condition("Reconciled", "True", 1), condition("Available", "False", 5, "NoPodReady")),
  ],
  ["[Programmed] is False", database(condition("Programmed", "False", 5, "AddressNotAssigned"))],
])("status.conditions%s for half a day is a fault (%#)", (message, raw) => {
  expect(read(raw, HALF_A_DAY).faults).toMatchObject([
    {
      cause: "resource.unhealthy",
      message: `status.conditions${message}`,
      firstSeen: at(5),
      details: { lasted: "12 hours" },
    },
  ]);
});

test("a Gateway that no controller has seen counts from its creation", () => {
  const born = { ...condition("Programmed", "Unknown", 0, "Pending"), lastTransitionTime: "1970-01-01T00:00:00Z" };
  expect(read(of("Gateway", [born]), HALF_A_DAY).faults).toMatchObject([{ firstSeen: at(0) }]);
});

test.each([
  ["paused", beside({ spec: { paused: true } })],
  ["hibernated", beside({ spec: { powerState: "Hibernating" } })],
  ["scaled to zero", beside({ spec: { replicas: 0 } })],
  ["scaled to zero, by its reason", database(unready("ScaledToZero"))],
  ["scaled to zero, by its message", database(unready("NotReady", "The server was scaled to 0"))],
  ["idle", database(unready("NoTraffic"))],
  ["switched off", beside({ spec: { running: false } })],
  ["halted", beside({ spec: { runStrategy: "Halted" } })],
  ["stopped", beside({ spec: { runStrategy: "Manual" }, status: { printableStatus: "Stopped" } })],
  ["fenced", beside({ metadata: { annotations: { "cnpg.io/fencedInstances": '["*"]' } } })],
  ["being deleted", beside({ metadata: { deletionTimestamp: stamp(9) } })],
  ["over", beside({ status: { phase: "Succeeded" } })],
  ["over, by its reason", database(unready("PodCompleted"))],
  ["work that ends", database(unready(), condition("Succeeded", "Unknown", 5, "Running"))],
  ["waiting for a first consumer", beside({ status: { phase: "WaitForFirstConsumer" } })],
  ["waiting for approval", database(unready("Pending", "Waiting for approval"))],
  ["not approved", database(unready(), condition("Approved", "False", 5))],
  ["waiting for a person", beside({ status: { phase: "Waiting for user action" } })],
  ["being restored", database(unready("Restoring"))],
  ["a backup", of("Backup", [unready()])],
  ["a pipeline's run", of("PipelineRun", [unready()])],
  ["an operator's own", of("ServerlessService", [unready()], { apiVersion: "networking.internal.knative.dev/v1" })],
  ["of an earlier spec", beside({ metadata: { generation: 2 }, status: { observedGeneration: 1 } })],
  ["dated earlier", of("Database", [{ ...unready(), observedGeneration: 1 }], { metadata: { generation: 2 } })],
  ["undated", database(condition("Ready", "False", undefined, "Creating"))],
  ["never set", database(condition("Ready", "Unknown", 5))],
  ["partly available", database(condition("Available", "Degraded", 5, "SomePodsNotReady"))],
  ["ready in the main", database(condition("Ready", "True", 5), condition("Synced", "False", 5, "Pending"))],
])("one that is %s is no fault, however long it lasts", (_, raw) => {
  expect(read(raw, HALF_A_DAY).faults).toEqual([]);
});

test.each([
  [64, 0],
  [65, 1],
])("at minute %i, explain has %i problems", async (minute, problems) => {
  const { incidents, unsettled } = await explain([stateAt(database(unready()), at(minute))], defaultConfig());
  expect([incidents.length, unsettled.length]).toEqual([problems, 1 - problems]);
});

test.each([
  [30, []],
  [65, [{ cause: "resource.unhealthy", reason: "Progressing" }]],
])("a Flux object that is still progressing at minute %i", (minute, faults) => {
  const raw = object("HelmRelease", { conditions: [condition("Ready", "Unknown", 5, "Progressing")] });
  expect(read(raw, at(minute)).faults).toMatchObject(faults);
});

test.each([
  [2, "Creating", [{ reason: "Creating", firstSeen: at(5) }]],
  [0, "Creating", []],
  [2, "Stopped", []],
])("a description with %i replicas in phase %s", (replicas, phase, faults) => {
  const text = `Name:         orders
Namespace:    shop
API Version:  db.example.com/v1
Kind:         Database
Metadata:
  Generation:  1
Spec:
  Replicas:  ${replicas}
Status:
  Conditions:
    Last Transition Time:  ${stamp(5)}
    Reason:                Creating
    Status:                False
    Type:                  Ready
    Last Transition Time:  ${stamp(12 * 60 + 5)}
    Status:                True
    Type:                  Synced
  Phase:                   ${phase}
Events:                    <none>`;
  const { observations } = readText(text, { cluster: "east", now: HALF_A_DAY, kinds: KINDS });
  expect(observations.flatMap((state) => readState(state, catalogue).faults)).toMatchObject(faults);
});

test.each([
  ["<none>", "Instances:  3", "Creating", 1],
  ['cnpg.io/fencedInstances: ["*"]', "Instances:  3", "Creating", 0],
  ["cnpg.io/hibernation: on", "Instances:  3", "Creating", 0],
  ["a.example.com/b: c\n              cluster.x-k8s.io/paused: ", "Instances:  3", "Creating", 0],
  ["<none>", "Desired State:  Inactive", "Unhealthy", 0],
  ["<none>", "Dashboard:\n    Management State:  Removed", "Unhealthy", 1],
])("a description with the annotations %j and the spec %j", (annotations, spec, reason, count) => {
  const text = `Name:         orders
Namespace:    shop
Annotations:  ${annotations}
API Version:  postgresql.cnpg.io/v1
Kind:         Cluster
Metadata:
  Generation:  1
Spec:
  ${spec}
Status:
  Conditions:
    Last Transition Time:  ${stamp(5)}
    Reason:                ${reason}
    Status:                False
    Type:                  Ready
Events:                    <none>`;
  const { observations } = readText(text, { cluster: "east", now: HALF_A_DAY, kinds: KINDS });
  expect(observations.flatMap((state) => readState(state, catalogue).faults)).toHaveLength(count);
});
