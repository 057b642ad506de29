// Small clusters as the API server gives them, and what `explain` and `replay` make of them.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readEvidence } from "../../lib/cli/shared/evidence.ts";
import { plain } from "../../lib/core/text/hint.ts";
import { defaultConfig } from "../../lib/runtime/config/schema.ts";
import { explain } from "../../lib/runtime/simulation/offline.ts";

const NOW = Date.UTC(2026, 2, 3, 12);
export const ago = (seconds) => new Date(NOW - seconds * 1000).toISOString();
const HOUR = 3600;

export const object = (apiVersion, kind, name, rest = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: "shop", creationTimestamp: ago(HOUR), ...metadata },
  ...rest,
});

export const variables = (pairs) => Object.entries(pairs).map(([name, value]) => ({ name, value }));
export const ports = (...all) => all.map((port) => (typeof port === "number" ? { containerPort: port } : port));
export const podName = (app) => `${app}-7d9c6b5f48-x2x4b`;

/** A ready pod of a Deployment, unless `status` says otherwise of its container. */
export function pod(app, container = {}, { labels = { app }, spec = {}, status = {}, age = HOUR, ...metadata } = {}) {
  const own = { name: "app", ready: true, restartCount: 0, state: { running: { startedAt: ago(age) } }, ...status };
  const conditions = [
    { type: "PodScheduled", status: "True", lastTransitionTime: ago(age) },
    { type: "Ready", status: own.ready ? "True" : "False", lastTransitionTime: ago(age) },
  ];
  const ownerReferences = [{ kind: "ReplicaSet", name: `${app}-7d9c6b5f48`, controller: true }];
  return object(
    "v1",
    "Pod",
    podName(app),
    {
      spec: { nodeName: "n1", containers: [{ name: "app", image: app, ...container }], ...spec },
      status: { phase: "Running", conditions, containerStatuses: [own] },
    },
    { labels, ownerReferences, creationTimestamp: ago(age), ...metadata },
  );
}

export function pending(app, spec, message, age = 300) {
  const conditions = message ? [{ type: "PodScheduled", status: "False", reason: "Unschedulable", message }] : [];
  return { ...pod(app, {}, { spec: { nodeName: undefined, ...spec }, age }), status: { phase: "Pending", conditions } };
}

export const crashed = (message) => ({
  ready: false,
  restartCount: 6,
  state: { waiting: { reason: "CrashLoopBackOff", message: "back-off 5m0s restarting failed container" } },
  lastState: { terminated: { reason: "Error", exitCode: 1, message, startedAt: ago(62), finishedAt: ago(60) } },
});

export const service = (name, offered, spec = {}, metadata = {}) =>
  object("v1", "Service", name, { spec: { selector: { app: name }, ports: [offered].flat(), ...spec } }, metadata);

export const deployment = (name, replicas, metadata = {}) =>
  object(
    "apps/v1",
    "Deployment",
    name,
    {
      spec: { replicas, template: { metadata: { labels: { app: name } } } },
      status: { observedGeneration: 2, readyReplicas: replicas },
    },
    metadata,
  );

export const clusterWide = (apiVersion, kind, name, rest, metadata = {}) =>
  object(apiVersion, kind, name, rest, { namespace: undefined, ...metadata });

export const node = (name, labels = {}, spec = {}) =>
  clusterWide(
    "v1",
    "Node",
    name,
    { spec, status: { conditions: [{ type: "Ready", status: "True", lastHeartbeatTime: ago(0) }] } },
    { labels },
  );

export const event = ({ kind, metadata }, reason, message, count = 6) =>
  object("v1", "Event", `${metadata.name}.${reason}.${message.length}`, {
    involvedObject: { kind, namespace: metadata.namespace, name: metadata.name },
    type: reason === "Killing" ? "Normal" : "Warning",
    reason,
    message,
    count,
    firstTimestamp: ago(80),
    lastTimestamp: ago(2),
  });

/** With a node whose heartbeat dates it. */
export const list = (items) => ({ apiVersion: "v1", kind: "List", items: [node("clock"), ...items] });

export async function read(input, isSnapshot = true) {
  const folder = mkdtempSync(join(tmpdir(), "related-"));
  try {
    const file = join(folder, "input");
    writeFileSync(file, typeof input === "string" ? input : JSON.stringify(Array.isArray(input) ? list(input) : input));
    return { ...(await readEvidence([file], { cluster: "unnamed", isSnapshot })), config: defaultConfig() };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function found(input) {
  const { observations, config } = await read(input);
  const { incidents } = await explain(observations, config);
  return incidents.map(({ cause, symptoms, hint }) => ({
    cause,
    symptoms: symptoms.map(({ id }) => id),
    why: plain(hint.why),
    fix: hint.steps.find(({ role }) => role === "fix")?.command,
  }));
}

export const causes = async (input) => (await found(input)).map(({ cause }) => cause);
