import { bisectLeft } from "d3-array";
import { maxOf, minOf, sortedSet } from "../../core/lists.ts";
import type { Severity } from "../../core/severity.ts";
import { worseOf } from "../../diagnosis/finding.ts";
import { emptiedBy, isOpen, type Member } from "../episodes.ts";
import type { IncidentStatus } from "../incident.ts";

/** How an incident went, for the fleet or for one team. Its times are on our clock. */
export interface HistoryOutcome {
  /** As it read when it opened. */
  title: string;
  /** The worst that it has been. */
  severity: Severity;
  status: IncidentStatus;
  clusters: string[];
  openedAt: number;
  closedAt?: number;
  /** The first time that anyone did. */
  acknowledgedAt?: number;
  /** How often it reopened. */
  returns: number;
}

/** `team` is the channel that was told, or the receiver of a route that has none. */
export type TeamOutcome = HistoryOutcome & { team: string };

export interface HistoryEntry extends HistoryOutcome {
  id: string;
  fingerprint: string;
  cause: string;
  teams: TeamOutcome[];
}

/** What one runbook fixed of one incident in one cluster. */
export interface RunbookFix {
  incident: string;
  runbook: string;
  cluster: string;
  targets: number;
}

function withClustersOf(members: readonly Member[], sorted: string[]): string[] {
  const added = members.filter(({ cluster }) => sorted[bisectLeft(sorted, cluster)] !== cluster);
  return added.length === 0 ? sorted : sortedSet(sorted.concat(added.map(({ cluster }) => cluster)));
}

/** Nothing if these members turned out to be symptoms, since they count under their cause. */
export function outcomeOf(
  all: readonly Member[],
  before: HistoryOutcome | undefined,
  titleOf: (members: readonly Member[]) => string,
): HistoryOutcome | undefined {
  const members = all.filter(({ status }) => status !== "folded");
  if (members.length === 0 || emptiedBy(all)) return undefined;
  const open = members.some(isOpen);
  const ending = members.every(({ status }) => status === "resolved") ? "resolved" : "quiet";
  return {
    title: before?.title ?? titleOf(members),
    severity: members.reduce(
      (peak, member) => worseOf(peak, worseOf(member.severity, member.peakSeverity)),
      before?.severity ?? "info",
    ),
    status: open ? "open" : ending,
    // Members that ended a month ago are deleted, even while others go on.
    clusters: withClustersOf(members, before?.clusters ?? []),
    openedAt: Math.min(
      minOf(members, ({ openedAt }) => openedAt),
      before?.openedAt ?? Number.POSITIVE_INFINITY,
    ),
    closedAt: open ? undefined : maxOf(members, ({ closedAt = 0 }) => closedAt),
    acknowledgedAt: before?.acknowledgedAt,
    returns: (before?.returns ?? 0) + Number(open && before !== undefined && before.status !== "open"),
  };
}

export const timeToAcknowledge = ({ openedAt, acknowledgedAt }: HistoryOutcome): number | undefined =>
  acknowledgedAt === undefined ? undefined : Math.max(0, acknowledgedAt - openedAt);

/** A quiet ending is not a recovery. */
export const timeToRecover = ({ status, openedAt, closedAt = openedAt }: HistoryOutcome): number | undefined =>
  status === "resolved" ? closedAt - openedAt : undefined;
