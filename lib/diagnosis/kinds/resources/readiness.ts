// What an object that names no failure says of its readiness. Only time can make a fault of that.

import { isUnreadyByDesign } from "./by-design.ts";
import { current } from "./conditions.ts";
import { byCondition, conditionList, isStale, part, type ResourceVerdict, word } from "./verdict.ts";
import { spaced } from "./words.ts";

/**
 * The first of these that an object has speaks for it. Strimzi writes `NotReady` in place of `Ready`, and in Gateway
 * API `Programmed` has taken the place of a `Ready` that may be left over.
 */
const MAIN = ["NotReady", "Programmed", "Ready", "Available", "Healthy", "Established", "Synced", "Reconciled"];
/** Reasons for an `Unknown` that nothing has set, or that nothing can check. */
const UNCHECKED = /^(|initialized|unknown|validation unknown|not applicable)$/;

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
  // Gateway API dates the `Unknown` that an object is born with to 1970.
  const counts =
    holds === "False" ? since > 0 : holds === "Unknown" && since >= 0 && !UNCHECKED.test(spaced(main.reason));
  return counts && !isUnreadyByDesign(raw, group, kind, main) ? { ...verdict, ready: holds } : undefined;
}
