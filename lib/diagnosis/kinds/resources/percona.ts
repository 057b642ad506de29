import { anyMap, conditionList, part, type ResourceKind, type ResourceVerdict, word } from "./verdict.ts";

const HEALTH_OF: Partial<Record<string, ResourceVerdict["health"]>> = {
  ready: "healthy",
  error: "failed",
  paused: "paused",
};

const pods = part({ size: word, ready: word });
const isShort = ({ size, ready }: { size?: string; ready?: string }): boolean => Number(ready ?? 0) < Number(size);

/** Each of these runs as a StatefulSet that is named after the cluster and itself. */
const shortOfPods = part({
  metadata: part({ name: word, namespace: word }),
  status: part({ state: word, replsets: anyMap, pxc: pods, mongos: pods, haproxy: pods, proxysql: pods }),
}).transform(({ metadata: { name, namespace }, status: { state, replsets, ...rest } }) => {
  // An error is the operator's own, and no fault of the pods.
  if (state !== "initializing") return undefined;
  const [set] = Object.entries({ ...replsets, ...rest }).find(([, one]) => isShort(pods.parse(one))) ?? [];
  return namespace && set ? { namespace, name: `${name}-${set}` } : undefined;
});

/**
 * Only `state` is current. Each state that it has been in stays True among its conditions, and the MongoDB operator
 * does not date one again when it returns to it, so an old `error` may look newer than `ready` for ever.
 */
export const percona: ResourceKind = {
  group: /^(psmdb|pxc)\.percona\.com$/,
  kind: /^Percona(ServerMongoDB|XtraDBCluster)$/,
  runsAs: shortOfPods,
  verdict: part({
    spec: part({ unmanaged: word }),
    status: part({ state: word, message: word, conditions: conditionList }),
  }).transform(({ spec, status: { state, message, conditions } }): ResourceVerdict | undefined => {
    if (!state) return undefined;
    const health = HEALTH_OF[state] ?? "unclear";
    const says = `status.state is ${state}`;
    const last = conditions.findLast(({ type }) => type === state);
    if (health === "failed")
      return { health, says, reason: last?.reason, message: message ?? last?.message, since: last?.since };
    // Only the first start has a date to go by. Later, an upgrade or a member that catches up may take hours.
    const isFirstStart = state === "initializing" && !conditions.some(({ type }) => /^(ready|paused)$/.test(type));
    const isWaiting = isFirstStart && last?.since && spec.unmanaged !== "true";
    return isWaiting ? { health, says, ready: "False", since: last.since } : { health, says };
  }),
};
