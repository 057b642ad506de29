import { conditionList, part, type ResourceKind, type ResourceVerdict, word } from "./verdict.ts";

const HEALTH_OF: Partial<Record<string, ResourceVerdict["health"]>> = {
  ready: "healthy",
  error: "failed",
  paused: "paused",
};

/**
 * Only `state` is current. Each state that it has been in stays True among its conditions, and the MongoDB operator
 * does not date one again when it returns to it, so an old `error` may look newer than `ready` for ever.
 */
export const percona: ResourceKind = {
  group: /^(psmdb|pxc)\.percona\.com$/,
  kind: /^Percona(ServerMongoDB|XtraDBCluster)$/,
  verdict: part({ status: part({ state: word, message: word, conditions: conditionList }) }).transform(
    ({ status: { state, message, conditions } }): ResourceVerdict | undefined => {
      if (!state) return undefined;
      const health = HEALTH_OF[state] ?? "unclear";
      const says = `status.state is ${state}`;
      if (health !== "failed") return { health, says };
      const error = conditions.findLast(({ type }) => type === "error");
      return { health, says, reason: error?.reason, message: message ?? error?.message, since: error?.since };
    },
  ),
};
