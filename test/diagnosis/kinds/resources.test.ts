import { expect, test } from "vitest";
import { KINDS } from "../../../lib/diagnosis/kinds/index.ts";
import { readText } from "../../../lib/intake/text/index.ts";
import { defaultConfig } from "../../../lib/runtime/config/schema.ts";
import { explain } from "../../../lib/runtime/simulation/offline.ts";
import { at, causes, condition, object, ownedBy, read, stamp, stateAt, steps } from "./support.ts";

const custom = (status, rest = {}) => object("Database", status, { apiVersion: "db.example.com/v1", ...rest });
const having = (...conditions) => custom({ conditions });
const of = (apiVersion, kind, status, rest = {}) => object(kind, status, { apiVersion, ...rest });
const BROKEN = condition("Ready", "False", 5, "ReconcileError", "no such bucket");
const ARGO = "argoproj.io/v1alpha1";

test.each([
  ["status.conditions[Ready] is False: no such bucket", having(BROKEN)],
  ["status.conditions[Degraded] is True", having(condition("Available", "True", 9), condition("Degraded", "True", 5))],
  ["status.conditions[Stalled] is True", having(condition("Stalled", "True", 5))],
  [
    "status.conditions[Synced] is False",
    having(condition("Ready", "True", 9), condition("Synced", "False", 5, "ReconcileError")),
  ],
  ["status.conditions[Complete] is True", having(condition("Complete", "True", 5, "JobFailed"))],
  ["status.phase is CREATE_FAILED: no quota", custom({ phase: "CREATE_FAILED", message: "no quota" })],
  ["status.health is red", custom({ phase: "Ready", health: "red" })],
  ["status.statuses.east.state is Rejected", custom({ statuses: { east: { state: "Rejected" } } })],
  ["status.state is Rejected: no host", of("gateway.solo.io/v1", "RouteTable", { state: 2, reason: "no host" })],
  ["status.statuses.a.state is Warning", of("gloo.solo.io/v1", "Upstream", { statuses: { a: { state: "Warning" } } })],
  ["status.storageStatus is SyncFailed", custom({ storageStatus: "SyncFailed" })],
  ["status.printableStatus is CrashLoopBackOff", custom({ printableStatus: "CrashLoopBackOff" })],
  [
    "status.applied is false: while creating it: ERROR",
    custom({ applied: false, message: "while creating it: ERROR" }),
  ],
  ["status.health is red", custom({ health: "red", conditions: [condition("Ready", "True", 9)] })],
  ["status.state is FAILED", of("sparkoperator.k8s.io/v1beta2", "SparkApplication", { state: "FAILED" })],
  [
    "status.conditions[Archiving] is False",
    having(condition("Ready", "True", 9), condition("Archiving", "False", 5, "ArchivingFailing")),
  ],
  ["status.conditions[Launched] is Unknown", having(condition("Launched", "Unknown", 5, "LaunchFailed"))],
  [
    "status.conditions[Valid] is False: needs a host",
    having(condition("Valid", "False", 5, undefined, "needs a host")),
  ],
  ["status.conditions[Programmed] is False", having(condition("Programmed", "False", 5, "AddressNotUsable"))],
  ["status.conditions[ReadyToSync] is False", having(condition("ReadyToSync", "False", 5, "Error"))],
  ["status.conditions[ConfigUnsupported] is True", having(condition("ConfigUnsupported", "True", 5))],
  ["status.robustness is faulted", custom({ state: "detached", robustness: "faulted" })],
  ["status.phase is PartiallyFailed", custom({ phase: "PartiallyFailed" })],
  ["status.runStatus.status is errored", custom({ runStatus: { status: "errored" } })],
  [
    "status.byPod[1].errors holds an error: no such rule",
    of("templates.gatekeeper.sh/v1", "ConstraintTemplate", {
      created: true,
      byPod: [{ id: "a" }, { id: "b", errors: [{ message: "no such rule" }] }],
    }),
  ],
  [
    "status.error holds an error: no driver",
    of("groupsnapshot.storage.k8s.io/v1beta1", "VolumeGroupSnapshot", {
      readyToUse: false,
      error: { message: "no driver" },
    }),
  ],
  ["status.error holds an error: no disk", custom({ error: { message: "no disk" } })],
  [
    "status.parents[1].conditions[ResolvedRefs] is False",
    of("gateway.networking.k8s.io/v1", "HTTPRoute", {
      parents: [
        { conditions: [condition("Accepted", "True", 1)] },
        { conditions: [condition("ResolvedRefs", "False", 5, "BackendNotFound")] },
      ],
    }),
  ],
  ["status.failureReason is set", of("cluster.x-k8s.io/v1beta1", "Machine", { failureReason: "CreateError" })],
  [
    "status.compliant is NonCompliant: not met on edge-2",
    of("policy.open-cluster-management.io/v1", "Policy", {
      compliant: "NonCompliant",
      status: [
        { clustername: "edge-1", compliant: "Compliant" },
        { clustername: "edge-2", compliant: "NonCompliant" },
      ],
    }),
  ],
  [
    "status.conditions[ManagedClusterConditionAvailable] is Unknown",
    of("cluster.open-cluster-management.io/v1", "ManagedCluster", {
      conditions: [condition("ManagedClusterConditionAvailable", "Unknown", 5)],
    }),
  ],
])("tells that %s", (message, raw) => {
  expect(read(raw).faults).toMatchObject([{ cause: "resource.unhealthy", subject: raw.kind, message }]);
});

test.each([
  ["on its way up", having(condition("Ready", "False", 5, "Creating"))],
  ["named after errors", having(condition("Ready", "False", 5, "NotReady", "pod error-pages-0 is starting"))],
])("has not failed, and is no problem within the hour: one %s", async (_, raw) => {
  expect(stateAt(raw).resource.health).toBe("unclear");
  expect(steps(read(raw))).toEqual([]);
  expect(await incidentsOf(raw)).toEqual([]);
});

test.each([
  [
    "unclear",
    "of an earlier spec",
    custom({ observedGeneration: 1, conditions: [BROKEN] }, { metadata: { generation: 2 } }),
  ],
  [
    "unclear",
    "with an earlier condition",
    custom({ conditions: [{ ...BROKEN, observedGeneration: 1 }] }, { metadata: { generation: 2 } }),
  ],
  ["unclear", "not ready yet", custom({ ready: false, message: "waiting for a pod after an error" })],
  ["unclear", "not checked yet", having(condition("Valid", "False", 5, "Pending", "not checked"))],
  ["healthy", "with a part that works", custom({ phase: "Running", storageStatus: "NoError" })],
  ["healthy", "not failing", having(condition("Ready", "True", 5), condition("Failing", "False", 5, "NotFailing"))],
  ["unclear", "partly there", custom({ phase: "PartiallyDeployed" })],
  ["unclear", "failing over", custom({ phase: "Failing over" })],
  ["paused", "suspended", custom({ conditions: [BROKEN] }, { spec: { suspend: true } })],
  [
    "paused",
    "annotated",
    custom({ phase: "Failed" }, { metadata: { annotations: { "crossplane.io/paused": "true" } } }),
  ],
  ["paused", "hibernated", having(BROKEN, condition("Hibernating", "True", 6))],
  ["healthy", "accepted, by number", of("gloo.solo.io/v1", "Upstream", { state: 1 })],
  ["paused", "waiting for a person", of("flagger.app/v1beta1", "Canary", { phase: "WaitingPromotion" })],
  ["healthy", "without errors", having(condition("Ready", "True", 5), condition("Degraded", "False", 5, "NoErrors"))],
  ["healthy", "with a history", having(BROKEN, condition("Ready", "True", 9))],
  ["healthy", "that failed once", having(condition("Failed", "True", 5), condition("Ready", "True", 9))],
  ["healthy", "with a failed backup", having(condition("Ready", "True", 1), condition("LastBackupFailed", "True", 9))],
  [
    "healthy",
    "synced since a failed sync",
    of(ARGO, "Application", {
      health: { status: "Healthy" },
      sync: { status: "Synced" },
      operationState: { phase: "Failed" },
    }),
  ],
])("is %s, and no fault: one %s", (health, _, raw) => {
  expect(stateAt(raw).resource.health).toBe(health);
  expect(causes(read(raw))).toEqual([]);
  expect(steps(read(raw))).toEqual(health === "healthy" ? ["Reconciled"] : []);
});

test.each([
  ["workload.rollout-aborted", of(ARGO, "Rollout", { abort: true, phase: "Degraded" })],
  [
    "workload.rollout-stuck",
    of(ARGO, "Rollout", { conditions: [condition("Progressing", "False", 5, "ProgressDeadlineExceeded")] }),
  ],
  ["workload.rollout-aborted", of("flagger.app/v1beta1", "Canary", { phase: "Failed" })],
  ["addon.gitops-failed", of(ARGO, "Application", { conditions: [{ type: "ComparisonError" }] })],
  ["addon.gitops-failed", of(ARGO, "ApplicationSet", { conditions: [condition("ErrorOccurred", "True", 5)] })],
  [
    "addon.certificate-failed",
    of("cert-manager.io/v1", "ClusterIssuer", { conditions: [condition("Ready", "False", 5)] }),
  ],
])("%s is read from a known kind", (cause, raw) => expect(causes(read(raw))).toEqual([cause]));

test("what is being deleted is no fault, and a failed run that has an owner is a record", () => {
  expect(causes(read(custom({ phase: "Failed" }, { metadata: { deletionTimestamp: stamp(9) } })))).toEqual([]);
  const run = of("tekton.dev/v1", "TaskRun", { conditions: [BROKEN] }, { metadata: ownedBy("PipelineRun") });
  expect(read(run).faults).toMatchObject([{ endedAt: at(5) }]);
});

test("built-in kinds and unknown conventions are passed over, and a borrowed name is told apart", () => {
  for (const apiVersion of ["v1", "policy/v1", "storage.k8s.io/v1"]) {
    expect(stateAt(of(apiVersion, "Thing", { phase: "Failed" }))).toBeUndefined();
  }
  expect(stateAt(custom({ shards: 3, conditions: "none" }))).toBeUndefined();
  const node = of("longhorn.io/v1beta2", "Node", { conditions: [BROKEN] });
  expect(stateAt(node).object.kind).toBe("Node.longhorn.io");
  expect(causes(read(node))).toEqual(["resource.unhealthy"]);
});

test.each([
  ["NAME AGE STATUS READY", "a 9d Stopped False", "paused"],
  ["NAME AGE STATUS READY", "a 9d Starting False", undefined],
  ["NAME AGE STATUS READY", "a 9d ErrorUnschedulable False", "failed"],
  ["NAME PODS CPU AGE STATUS", "a 2 9d SyncFailed", "failed"],
  ["NAME PODS CPU AGE STATUS", "a 2 9d NoError", undefined],
  ["NAME HEALTH NODES PHASE AGE", "a red 3 Ready 9d", "failed"],
  ["NAME AGE PHASE MESSAGE HEALTH EXTERNAL", "a 9d Ready Cluster created successfully HEALTH_ERR", "failed"],
  ["NAME AGE PHASE MESSAGE HEALTH EXTERNAL", "a 9d Ready Cluster created successfully HEALTH_OK", undefined],
  ["NAME AGE PHASE MESSAGE HEALTH EXTERNAL FSID", "a 9d Ready Cluster created HEALTH_ERR 5f1c", "failed"],
  ["NAME AGE PHASE MESSAGE HEALTH EXTERNAL FSID", "a 9d Ready HEALTH_ERR true 5f1c", "failed"],
  ["NAME AGE MESSAGE HEALTH EXTERNAL", "a 9d Back from HEALTH_ERR at last HEALTH_OK true", undefined],
  ["NAME AGE MESSAGE HEALTH EXTERNAL", "a 9d Mended the error HEALTH_OK", undefined],
  ["NAME MESSAGE STATE AGE", "a no room left CREATE_FAILED 9d", "failed"],
  ["NAME STATUS AGE", "a PartiallyFailed 9d", "failed"],
  ["NAME PHASE LAST VALIDATED AGE", "a Unavailable 20s 9d", "failed"],
])("under %s, the row %s is %s", (header, row, health) => {
  const text = `$ kubectl get things\n${header}\n${row}\n`.replaceAll(/(?<!\$|kubectl|get|LAST) /g, "   ");
  const { observations } = readText(text, { cluster: "east", now: at(30), kinds: KINDS });
  expect(observations.map(({ resource }) => resource.health)).toEqual(health ? [health] : []);
});

test.each([
  ["ready", "healthy"],
  ["initializing", "unclear"],
  ["error", "failed"],
])("a Percona cluster whose state is %s is %s, whatever it has been before", (state, health) => {
  const past = [condition("ready", "True", 1), condition("error", "True", 9, "ErrorReconcile", "no primary")];
  for (const conditions of [past, [...past, condition("paused", "True", 3)]]) {
    const raw = of("psmdb.percona.com/v1", "PerconaServerMongoDB", { state, conditions });
    expect(stateAt(raw).resource.health).toBe(health);
    expect(read(raw).faults).toMatchObject(state === "error" ? [{ message: "status.state is error: no primary" }] : []);
  }
});

test.each([
  ["ready", undefined],
  ["initializing", undefined],
  ["error", "failed"],
])("a described Percona cluster with an old error, whose state is %s, is %s", (state, health) => {
  const text = `Name:         orders
Namespace:    shop
API Version:  psmdb.percona.com/v1
Kind:         PerconaServerMongoDB
Metadata:
  Generation:  1
Status:
  Conditions:
    Reason:   ErrorReconcile
    Status:   True
    Type:     error
  State:      ${state}
Events:       <none>`;
  const { observations } = readText(text, { cluster: "east", now: at(30), kinds: KINDS });
  expect(observations.map(({ resource }) => resource?.health)).toEqual([health]);
});

test("nothing is kept but the verdict", () => {
  const raw = custom(
    { phase: "Failed", uri: "hunter2" },
    { spec: { key: "hunter2" }, metadata: { annotations: { a: "hunter2" } } },
  );
  expect(JSON.stringify(stateAt(raw))).not.toContain("hunter2");
});

async function incidentsOf(...objects) {
  const { incidents } = await explain(
    objects.map((raw) => stateAt(raw, at(60))),
    defaultConfig(),
  );
  return incidents.map(({ cause }) => cause);
}

test("a degraded Application folds into the fault of its workload in the same cluster", async () => {
  const waiting = { reason: "CreateContainerConfigError", message: 'secret "db" not found' };
  const pod = object(
    "Pod",
    { phase: "Pending", containerStatuses: [{ name: "app", state: { waiting } }] },
    { metadata: { name: "cart-0", uid: "u-2", ...ownedBy("StatefulSet") } },
  );
  const resources = [{ kind: "StatefulSet", namespace: "shop", name: "cart", health: { status: "Degraded" } }];
  const deployedTo = (name) =>
    of(
      ARGO,
      "Application",
      { health: { status: "Degraded" }, resources },
      { metadata: { name: "store", namespace: "argocd" }, spec: { destination: { name } } },
    );
  expect(await incidentsOf(pod, deployedTo("in-cluster"))).toEqual(["container.secret-missing"]);
  expect((await incidentsOf(pod, deployedTo("edge-1"))).toSorted()).toEqual([
    "container.secret-missing",
    "resource.unhealthy",
  ]);
});

test("a Certificate and its failed request are one incident", async () => {
  const certificate = of("cert-manager.io/v1", "Certificate", {
    conditions: [condition("Ready", "False", 50, "DoesNotExist")],
  });
  const request = of(
    "cert-manager.io/v1",
    "CertificateRequest",
    { conditions: [condition("Ready", "False", 50, "Failed")] },
    { metadata: { name: "cart-1", uid: "u-2", ...ownedBy("Certificate") } },
  );
  expect(await incidentsOf(certificate, request)).toEqual(["addon.certificate-failed"]);
});

test("a description's conditions are read", () => {
  const text = `Name:         orders
Namespace:    shop
API Version:  db.example.com/v1
Kind:         Database
Metadata:
  Generation:  1
Status:
  Conditions:
    Message:  no such bucket
    Reason:   ReconcileError
    Status:   False
    Type:     Ready
Events:       <none>`;
  const { observations, passedOver } = readText(text, { cluster: "east", now: at(30), kinds: KINDS });
  expect(observations).toMatchObject([{ resource: { health: "failed" }, message: "no such bucket" }]);
  expect(passedOver).toBeUndefined();
});

test("a hub's copies of a policy fold into the original, and a copy stands alone on its own cluster", async () => {
  const policy = (metadata) =>
    of("policy.open-cluster-management.io/v1", "Policy", { compliant: "NonCompliant" }, { metadata });
  const labels = { "policy.open-cluster-management.io/root-policy": "policies.limits" };
  const copies = ["edge-1", "edge-2"].map((namespace) =>
    policy({ namespace, name: "policies.limits", uid: namespace, labels }),
  );
  const original = (name) => policy({ namespace: "policies", name });
  expect(await incidentsOf(original("limits"), ...copies)).toEqual(["resource.unhealthy"]);
  expect(await incidentsOf(original("other"), copies[0])).toHaveLength(2);
  expect(await incidentsOf(copies[0])).toEqual(["resource.unhealthy"]);
});
