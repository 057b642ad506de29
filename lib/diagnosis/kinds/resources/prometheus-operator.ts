import { conditionList, part, type ResourceKind, word } from "./verdict.ts";

const SET_PREFIXES: Partial<Record<string, string>> = {
  Prometheus: "prometheus",
  PrometheusAgent: "prom-agent",
  Alertmanager: "alertmanager",
  ThanosRuler: "thanos-ruler",
};

/** Its pods belong to a StatefulSet of another name, and to one more for each further shard. */
export const prometheusOperator: ResourceKind = {
  group: /^monitoring\.coreos\.com$/,
  kind: /^(Prometheus(Agent)?|Alertmanager|ThanosRuler)$/,
  runsAs: part({
    kind: word,
    metadata: part({ name: word, namespace: word }),
    status: part({ conditions: conditionList }),
  }).transform(({ kind = "", metadata: { name, namespace }, status }) => {
    // A spec that cannot be applied is no fault of the pods.
    if (!namespace || status.conditions.some((one) => one.type === "Reconciled" && one.status === "False"))
      return undefined;
    const available = status.conditions.find(({ type }) => type === "Available");
    const named = /\bpod ([a-z\d.-]{1,253})-\d+: /.exec(available?.message ?? "")?.[1];
    return { namespace, name: named ?? `${SET_PREFIXES[kind]}-${name}` };
  }),
};
