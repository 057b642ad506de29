import { maxOf, minOf, sortedSet } from "../../../core/lists.ts";
import { type Finding, type Share, worseOf } from "../../finding.ts";
import type { Problem } from "../problems/problem.ts";
import { REOPEN_WINDOW } from "../windows.ts";
import { circumstancesOf } from "./circumstances.ts";
import { type Case, type CaseVerdict, type FindingRecord, hasLapsed } from "./lifecycle.ts";
import { severityOf } from "./severity.ts";
import { countsAtClose, spentBefore, withoutSpent } from "./spent-counts.ts";
import { bystandersOf, mergeShares, sharesOf, symptomsOf } from "./tally.ts";
import { type AudienceOf, targetsOf } from "./targets.ts";

export interface Setting {
  cluster: string;
  labels: Record<string, string>;
  wall: number;
  /** Keys of the signals that are about to be deleted. */
  idle: ReadonlySet<string>;
  /** Fingerprints of the told findings that fold into this one now. */
  absorbed: string[];
  audienceOf?: AudienceOf;
}

/** The latest problems, back to the first gap that would have made a new incident. */
function episodeOf(problems: readonly Problem[], countsAfter = 0): Problem[] {
  const episode: Problem[] = [];
  let began = Number.NEGATIVE_INFINITY;
  for (const problem of problems.toSorted((a, b) => b.lastSeen - a.lastSeen)) {
    const isOver = problem.state !== "failing" && problem.lastSeen + problem.root.quietAfter + REOPEN_WINDOW < began;
    if (problem.lastSeen <= countsAfter || isOver) continue;
    began = episode.length === 0 ? problem.firstSeen : Math.min(began, problem.firstSeen);
    episode.push(problem);
  }
  return episode;
}

/** Moves the idle signals' part of the totals into `retired`. */
function retire(counted: Problem[], before: Share[] | undefined, idle: Setting["idle"]): Partial<FindingRecord> {
  if (idle.size === 0) return { retired: before };
  const retiring = counted.flatMap(({ root }) => root.signals.map(({ key }) => key).filter((key) => idle.has(key)));
  if (retiring.length === 0) return { retired: before };
  const staying = sharesOf(counted, ({ key }) => !idle.has(key));
  const less = staying.map((share) => ({ ...share, objects: -share.objects, occurrences: -share.occurrences }));
  const retired = mergeShares([...(before ?? []), ...sharesOf(counted), ...less]);
  return { retired: retired.map((share) => ({ ...share, failing: 0, active: false, example: undefined })), retiring };
}

function timesOf(before: Finding | undefined, { status }: CaseVerdict, wall: number): Partial<Finding> {
  if (status === "settling") return {};
  const wasOpen = before?.status === "open";
  if (status === "open")
    return { openedAt: before?.openedAt ?? wall, activeSince: wasOpen ? before.activeSince : wall };
  return { openedAt: before?.openedAt, activeSince: before?.activeSince, closedAt: before?.closedAt ?? wall };
}

/** A cause takes over one symptom's message, and the others point to it whether or not they are listed. */
const MOST_ABSORBED = 100;

const absorbedAfter = (before: string[], more: string[]): string[] =>
  more.length === 0 ? before : [...new Set([...before, ...more.toSorted()])].slice(0, MOST_ABSORBED).sort();

/** The record to store for a verdict, or nothing when there is no more to remember. */
export function recordOf(found: Case, verdict: CaseVerdict, setting: Setting): FindingRecord | undefined {
  const { status, reason, foldedInto, noticedAt, runs } = verdict;
  const { cluster, wall } = setting;
  const lapsed = found.previous && status === "open" && hasLapsed(found.previous.finding, wall);
  const previous = lapsed ? undefined : found.previous;
  const before = previous?.finding.status === "settling" ? undefined : previous?.finding;
  const countsAfter = lapsed ? found.previous?.finding.lastSeen : previous?.countsAfter;

  // A closed finding still takes late news of what it covered, but not a return that has yet to settle.
  const closed = status !== "open" && before?.closedAt !== undefined;
  const covered = closed
    ? found.problems.filter((p) => p.state !== "failing" && p.firstSeen <= before.lastSeen)
    : found.problems;
  const spent = lapsed ? spentBefore(found.problems, found.previous?.closingCounts) : previous?.spent;
  const episode = episodeOf(covered, countsAfter);
  const hasEnded = status === "resolved" || status === "quiet";
  const closingCounts = hasEnded ? countsAtClose(episode, previous?.closingCounts) : undefined;
  const counted = withoutSpent(episode, spent);
  function recorded(finding: Finding, { retired, retiring }: Partial<FindingRecord>): FindingRecord {
    const bystanders = bystandersOf(found.problems, finding);
    return { finding, noticedAt, runs, countsAfter, spent, closingCounts, bystanders, retired, retiring };
  }
  const [latest] = counted;
  if (!latest) {
    if (!before || (found.problems.length === 0 && hasLapsed(before, wall))) return undefined;
    const finding = { ...before, status, reason, foldedInto, ...timesOf(before, verdict, wall) };
    return recorded(finding, { retired: previous?.retired });
  }

  const { fingerprint, cause, subject } = latest.root;
  const { openedAt, activeSince, closedAt } = timesOf(before, verdict, wall);
  // Every field is there from the start, so that all findings have one shape, which is much faster.
  const finding: Finding = {
    cluster,
    fingerprint,
    cause: cause.id,
    subject: cause.scope === "fleet" ? undefined : subject,
    severity: before && status !== "open" ? before.severity : severityOf(cause.severity, counted, setting.labels),
    status,
    reason,
    firstSeen: Math.min(
      before?.firstSeen ?? Number.POSITIVE_INFINITY,
      minOf(counted, ({ firstSeen }) => firstSeen),
    ),
    lastSeen: Math.max(
      before?.lastSeen ?? 0,
      maxOf(counted, ({ lastSeen }) => lastSeen),
    ),
    openedAt,
    activeSince,
    closedAt,
    shares: mergeShares([...(previous?.retired ?? []), ...sharesOf(counted)]),
    symptoms: sortedSet([...(before?.symptoms ?? []), ...symptomsOf(counted)]),
    targets: [],
    changes: before?.changes,
    releases: before?.releases,
    foldedInto,
    absorbed: absorbedAfter(before?.absorbed ?? [], setting.absorbed),
    namespaceLabels: found.previous?.finding.namespaceLabels,
    peakSeverity: undefined,
    remedy: undefined,
    rollout: undefined,
    nodes: undefined,
  };
  finding.targets = targetsOf(finding, counted, setting.audienceOf);
  // They route the targets, and are then looked up anew.
  finding.namespaceLabels = undefined;
  const peak = before && worseOf(before.severity, before.peakSeverity);
  if (worseOf(finding.severity, peak) !== finding.severity) finding.peakSeverity = peak;
  Object.assign(finding, circumstancesOf(counted, finding, before));
  return recorded(finding, status === "settling" ? {} : retire(counted, previous?.retired, setting.idle));
}
