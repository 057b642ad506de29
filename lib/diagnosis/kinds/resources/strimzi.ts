import { conditionList, find, part, type ResourceKind, word } from "./verdict.ts";

const AWAITED = /\b(?<kind>pods?|deployment|strimzipodset|statefulset)(?: resource)? (?<name>[a-z\d.-]{1,253})/gi;

/** It has a set of pods for each node pool and part, so only its message says which one it waits for. */
export const strimzi: ResourceKind = {
  group: /^kafka\.strimzi\.io$/,
  kind: /^Kafka(Connect|MirrorMaker2|Bridge)?$/,
  runsAs: part({
    metadata: part({ name: word, namespace: word }),
    status: part({ conditions: conditionList }),
  }).transform(({ metadata: { name: own, namespace }, status }) => {
    const message = find(status.conditions, "NotReady", "True")?.message ?? "";
    const named = [...message.slice(0, 1000).matchAll(AWAITED)].map(({ groups }) => groups ?? {});
    const { kind = "", name } = named.find(({ name }) => name?.startsWith(`${own}-`)) ?? {};
    if (!namespace || !name) return undefined;
    return { namespace, name: /^pod/i.test(kind) ? name.replace(/-\d+\.?$/, "") : name };
  }),
};
