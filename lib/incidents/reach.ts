// How far an incident reaches, and the severity that this gives it. Both rise at once and fall slowly, so that an
// incident which hovers at a threshold is not routed to and fro.

import { earliest, sortedSet, sumOf } from "../core/lists.ts";
import type { Severity } from "../core/severity.ts";
import { minutes } from "../core/time.ts";
import { type Finding, failingIn, type Share } from "../diagnosis/finding.ts";
import { MEASURES, type Reach } from "../diagnosis/match/match.ts";

/** It must have been smaller for this long before it counts as smaller. */
const FALLS_AFTER = minutes(30);

export interface HeldReach extends Reach {
  smallerSince?: number;
}

/** A warning that is critical for its reach. */
export interface Raise {
  /** The clusters in which it is. */
  clusters: string[];
  /** The threshold that it passed. */
  by: "clusters" | "objects";
  threshold: number;
  smallerSince?: number;
  /** It has been a warning again since then. */
  endedAt?: number;
}

export type RaiseReason = Pick<Raise, "by" | "threshold">;

/** Objects that have yet to last are no part of it. */
export function reachOf(open: readonly Pick<Finding, "cluster" | "shares">[]): Reach {
  const failing = open.filter(({ shares }) => shares.some(({ active }) => active));
  return {
    clusters: new Set(failing.map(({ cluster }) => cluster)).size,
    objects: sumOf(failing, ({ shares }) => sumOf(shares, (share) => failingIn(share) - (share.settling ?? 0))),
  };
}

export function nextHeld(before: HeldReach | undefined, reach: Reach, now: number): HeldReach {
  if (!before || now >= (before.smallerSince ?? now) + FALLS_AFTER) return reach;
  const clusters = Math.max(before.clusters, reach.clusters);
  const objects = Math.max(before.objects, reach.objects);
  const isSmaller = reach.clusters < clusters || reach.objects < objects;
  return { clusters, objects, smallerSince: isSmaller ? (before.smallerSince ?? now) : undefined };
}

/** Which threshold a reach in production passes, if any. */
export const passedBy = (reach: Reach, thresholds: Reach): Raise["by"] | undefined =>
  MEASURES.find((key) => reach[key] >= thresholds[key]);

/** `counted` are the open members in production, with those of their shares that count. */
export function nextRaise(
  before: Raise | undefined,
  counted: readonly Finding[],
  thresholds: Reach,
  now: number,
): Raise | undefined {
  const reach = reachOf(counted);
  const by = passedBy(reach, thresholds);
  const names = counted.map(({ cluster }) => cluster);
  if (!before || before.endedAt !== undefined) {
    const isAnyMild = counted.some((member) => member.shares.some((share) => severityIn(member, share) === "warning"));
    if (!by || !isAnyMild) return before;
    return { clusters: sortedSet([...(before?.clusters ?? []), ...names]), by, threshold: thresholds[by] };
  }
  const isWide = passedBy({ clusters: 2 * reach.clusters, objects: 2 * reach.objects }, thresholds) !== undefined;
  const smallerSince = isWide ? undefined : (before.smallerSince ?? now);
  if (smallerSince !== undefined && now >= smallerSince + FALLS_AFTER)
    return { ...before, smallerSince: undefined, endedAt: smallerSince + FALLS_AFTER };
  return { ...before, clusters: sortedSet([...before.clusters, ...names]), smallerSince };
}

/** When either would fall, if nothing changes. */
export const fallsAt = (...held: ({ smallerSince?: number } | undefined)[]): number | undefined =>
  earliest(held.map((one) => (one?.smallerSince === undefined ? undefined : one.smallerSince + FALLS_AFTER)));

export const severityIn = (member: Finding, share: Share): Severity => share.severity ?? member.severity;

export const raisedSeverity = (severity: Severity): Severity => (severity === "warning" ? "critical" : severity);

/** A member of one of the raise's clusters. */
export function raised<T extends Finding>(member: T, raise: Raise): T & { raise?: RaiseReason } {
  if (!member.shares.some((share) => severityIn(member, share) === "warning")) return member;
  const { endedAt } = raise;
  if (endedAt !== undefined && (member.closedAt ?? Number.POSITIVE_INFINITY) > endedAt)
    return (member.openedAt ?? endedAt) < endedAt ? { ...member, peakSeverity: "critical" } : member;
  const shares = member.shares.map((share) =>
    share.severity === "warning" ? { ...share, severity: raisedSeverity(share.severity) } : share,
  );
  return {
    raise: { by: raise.by, threshold: raise.threshold },
    ...member,
    severity: raisedSeverity(member.severity),
    shares,
  };
}
