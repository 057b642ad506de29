import { median } from "d3-array";
import { compareText, groupBy, sortedSet, sumOf } from "../../core/lists.ts";
import { type HistoryEntry, type HistoryOutcome, type RunbookFix, timeToAcknowledge, timeToRecover } from "./entry.ts";
import type { StoredHistory } from "./store.ts";

/** Stands for the team of an incident that was silenced throughout. */
export const NOBODY = "(nobody told)";

export interface HistoryFigures {
  incidents: number;
  critical: number;
  open: number;
  resolved: number;
  quiet: number;
  acknowledged: number;
  /** Of those that were acknowledged, and of those that were resolved. */
  medianToAcknowledge?: number;
  medianToRecover?: number;
}

/** One team, cause or cluster. `before` is its count in the period before, if all of that was recorded. */
export type HistoryGroup = HistoryFigures & { name: string; before?: number };

export interface ReturningFault {
  title: string;
  cause: string;
  /** Its incidents, and the times that they reopened. */
  times: number;
  clusters: string[];
}

export interface ReviewScope {
  from: number;
  until: number;
  /** Where the period to compare with begins. It ends at `from`. */
  beforeFrom: number;
  team?: string;
}

/** The incidents that opened in a period, as they stand now. */
export interface HistoryReview extends ReviewScope {
  recordedFrom: number;
  totals: HistoryFigures;
  /** Absent unless all of that period was recorded. */
  before?: HistoryFigures;
  byTeam: HistoryGroup[];
  byCause: HistoryGroup[];
  byCluster: HistoryGroup[];
  returning: ReturningFault[];
  runbooks: { runbook: string; targets: number; incidents: number }[];
  /** Oldest first. */
  entries: HistoryEntry[];
  fixes: RunbookFix[];
}

function figuresOf(outcomes: readonly HistoryOutcome[]): HistoryFigures {
  const count = (fits: (outcome: HistoryOutcome) => boolean): number => outcomes.filter(fits).length;
  return {
    incidents: outcomes.length,
    critical: count(({ severity }) => severity === "critical"),
    open: count(({ status }) => status === "open"),
    resolved: count(({ status }) => status === "resolved"),
    quiet: count(({ status }) => status === "quiet"),
    acknowledged: count(({ acknowledgedAt }) => acknowledgedAt !== undefined),
    medianToAcknowledge: median(outcomes, timeToAcknowledge),
    medianToRecover: median(outcomes, timeToRecover),
  };
}

type Grouping = (entry: HistoryEntry) => { name: string; outcome: HistoryOutcome }[];

export const perTeam: Grouping = (entry) =>
  entry.teams.length > 0
    ? entry.teams.map((outcome) => ({ name: outcome.team, outcome }))
    : [{ name: NOBODY, outcome: entry }];
const perCause: Grouping = (entry) => [{ name: entry.cause, outcome: entry }];
const perCluster: Grouping = (entry) => entry.clusters.map((name) => ({ name, outcome: entry }));

function groupsOf(grouping: Grouping, entries: HistoryEntry[], earlier: HistoryEntry[] | undefined): HistoryGroup[] {
  const grouped = (some: HistoryEntry[]) => groupBy(some.flatMap(grouping), ({ name }) => name);
  const [current, before] = [grouped(entries), grouped(earlier ?? [])];
  return sortedSet([...current.keys(), ...before.keys()])
    .map((name) => ({
      name,
      ...figuresOf((current.get(name) ?? []).map(({ outcome }) => outcome)),
      before: earlier && (before.get(name)?.length ?? 0),
    }))
    .sort((a, b) => b.incidents - a.incidents || b.critical - a.critical);
}

const returningIn = (entries: HistoryEntry[]): ReturningFault[] =>
  [...groupBy(entries, ({ fingerprint }) => fingerprint).values()]
    .flatMap((own) =>
      own.slice(-1).map(({ title, cause }) => ({
        title,
        cause,
        times: sumOf(own, ({ returns }) => 1 + returns),
        clusters: sortedSet(own.flatMap(({ clusters }) => clusters)),
      })),
    )
    .filter(({ times }) => times > 1)
    .sort((a, b) => b.times - a.times);

function asSeenBy(team: string, { id, fingerprint, cause, teams }: HistoryEntry): HistoryEntry[] {
  return teams.filter((own) => own.team === team).map((own) => ({ ...own, id, fingerprint, cause, teams: [own] }));
}

export function reviewOf(stored: StoredHistory, scope: ReviewScope): HistoryReview {
  const { from, until, beforeFrom, team } = scope;
  const { recordedFrom } = stored;
  // An incident belongs to one period for everybody, even if a team joined it later.
  const between = (start: number, end: number): HistoryEntry[] =>
    stored.entries
      .filter(({ openedAt }) => openedAt >= start && openedAt < end)
      .flatMap((entry) => (team === undefined ? entry : asSeenBy(team, entry)))
      .sort((a, b) => a.openedAt - b.openedAt || compareText(a.id, b.id));
  const entries = between(from, until);
  const earlier = recordedFrom <= beforeFrom ? between(beforeFrom, from) : undefined;
  const clustersOf = new Map(entries.map(({ id, clusters }) => [id, new Set(clusters)]));
  const fixes = stored.fixes.filter(({ incident, cluster }) => clustersOf.get(incident)?.has(cluster));
  return {
    ...scope,
    recordedFrom,
    totals: figuresOf(entries),
    before: earlier && figuresOf(earlier),
    byTeam: groupsOf(perTeam, entries, earlier),
    byCause: groupsOf(perCause, entries, earlier),
    byCluster: groupsOf(perCluster, entries, earlier),
    returning: returningIn(entries),
    runbooks: [...groupBy(fixes, ({ runbook }) => runbook)]
      .map(([runbook, own]) => ({
        runbook,
        targets: sumOf(own, ({ targets }) => targets),
        incidents: new Set(own.map(({ incident }) => incident)).size,
      }))
      .sort((a, b) => b.targets - a.targets || compareText(a.runbook, b.runbook)),
    entries,
    fixes,
  };
}
