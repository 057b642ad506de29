import { type Severity, severityRank } from "../../core/severity.ts";
import { hours } from "../../core/time.ts";
import type { Incident } from "../../incidents/incident.ts";
import { afterShrinking, growthSince, type Heard, hearing } from "./extent.ts";
import { heardBefore, type View } from "./views.ts";

/** A channel's recent new posts: when each was allowed, by incident. */
export type Budget = Record<string, number>;

/** The part of the budget that only critical incidents may use. */
const RESERVE = 0.2;

const allowedFor = ({ severity }: Incident, postsPerHour: number): number =>
  severity === "critical" ? postsPerHour : Math.ceil(postsPerHour * (1 - RESERVE));

/** The soonest that a budget which has refused this incident can have room for it. */
export const roomAt = (budget: Budget, incident: Incident, postsPerHour: number): number =>
  (Object.values(budget).sort((a, b) => b - a)[allowedFor(incident, postsPerHour) - 1] ?? 0) + hours(1);

/** The budget with this post in it, or nothing when the hour's posts have run out. */
export function spend(budget: Budget, incident: Incident, postsPerHour: number, now: number): Budget | undefined {
  // Somebody asked for it, and it must not cost a real alert its message.
  if (incident.cause === "cluster.test") return budget;
  const recent = Object.entries(budget).filter(([id, at]) => at > now - hours(1) && id !== incident.id);
  const granted = incident.id in budget || recent.length < allowedFor(incident, postsPerHour);
  return granted ? { ...Object.fromEntries(recent), [incident.id]: now } : undefined;
}

/** An incident in a roll-up. */
export interface RolledUp {
  at: number;
  /** As they were when it went in. */
  severity: Severity;
  clusters: number;
  heard?: Heard;
  /** How often there has been news of it since. */
  worsened?: number;
}

/** Takes note of any news of an incident that is in a roll-up. */
export function rolledUpNow(before: RolledUp | undefined, incident: Incident, view: View, now: number): RolledUp {
  const { severity, activeClusters } = incident;
  const caughtUp = (heard?: Heard): Heard => hearing(heard, view.audible, view.members);
  if (!before) return { at: now, severity, clusters: activeClusters.length, heard: caughtUp() };
  const { heard } = afterShrinking(before.heard ?? heardBefore(view), view.audible, now);
  if (!growthSince(heard, view.audible)) return { ...before, heard };
  return Object.assign({}, before, { heard: caughtUp(heard), worsened: (before.worsened ?? 0) + 1 });
}

/** It has earned a message of its own. */
export const hasWorsened = (then: RolledUp, { severity, activeClusters }: Incident): boolean =>
  then.worsened !== undefined ||
  severityRank(severity) > severityRank(then.severity) ||
  activeClusters.length >= 2 * Math.max(1, then.clusters);
