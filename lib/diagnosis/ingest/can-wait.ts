import { crc32 } from "node:zlib";
import type { Catalogue } from "../causes/catalogue.ts";
import type { ChangeFilter } from "../engine/change-filter.ts";
import { familyOf } from "../engine/problems/objects.ts";
import { timingOf } from "../engine/problems/troubles.ts";
import { STATE_SOURCE } from "../engine/signals.ts";
import type { Signal } from "../signal.ts";

/**
 * The time before which a signal that is news can tell nobody anything. Pods fail readiness probes as they start. In
 * a workload with no other trouble, that counts only once it has lasted, so it can share the next assessment.
 */
export function canWaitUntil(signal: Signal, { families }: ChangeFilter, catalogue: Catalogue, now: number): number {
  if (signal.type !== "failure" || signal.alert || signal.source === STATE_SOURCE || signal.combined) return now;
  const { opens, settle, clearedBy } = timingOf(catalogue.get(signal.cause), signal.details);
  if (opens !== "lasting" || !clearedBy.includes("Ready")) return now;
  if (families.includes(crc32(familyOf(signal.object, signal.owner, signal.node)))) return now;
  // A clock that is ahead must not put it off.
  return Math.min(signal.firstSeen, now - (signal.lastSeen - signal.firstSeen)) + settle;
}
