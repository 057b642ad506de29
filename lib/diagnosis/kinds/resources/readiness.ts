// What an object that names no failure says of its readiness. Only time can make a fault of that.

import { isUnreadyByDesign } from "./by-design.ts";
import { current } from "./conditions.ts";
import { byCondition, conditionList, isStale, part, type ResourceVerdict, word } from "./verdict.ts";

/** The first of these that an object has speaks for it. Strimzi writes `NotReady` in place of `Ready`. */
const MAIN = ["NotReady", "Ready", "Available", "Healthy", "Programmed", "Established", "Synced", "Reconciled"];

const dated = part({ metadata: part({ generation: word }), status: part({ conditions: conditionList }) });

/** A verdict with its `ready` set, unless the main condition is out of date, undated, or unmet by design. */
export function judgeReadiness(raw: unknown, group: string, kind: string): ResourceVerdict | undefined {
  const { metadata, status } = dated.parse(raw);
  const conditions = current(status.conditions).filter((one) => one.type !== "NotReady" || one.status === "True");
  const [main] = MAIN.flatMap((type) => conditions.filter((one) => one.type === type));
  if (!main || isStale(main.observedGeneration, metadata.generation)) return undefined;
  const verdict = byCondition("unclear", main);
  const holds = main.type === "NotReady" ? "False" : main.status;
  if (holds === "True") return { ...verdict, ready: holds };

  const since = Date.parse(main.since ?? "");
  // Gateway API dates the `Unknown` that an object is born with to 1970. With no reason, it may never have been set.
  const counts = holds === "False" ? since > 0 : holds === "Unknown" && since >= 0 && main.reason !== undefined;
  return counts && !isUnreadyByDesign(raw, group, kind, main) ? { ...verdict, ready: holds } : undefined;
}
