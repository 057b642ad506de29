// What an assessment leaves on its cluster's work item, so that ingest asks for the next one only when there is news.
import { crc32 } from "node:zlib";
import { joined, sumOf } from "../../core/lists.ts";
import { hours, minutes } from "../../core/time.ts";
import type { Progress, Signal } from "../signal.ts";
import type { Case, FindingRecord } from "./findings/lifecycle.ts";
import { familyOf, type KnownObject, lastTime } from "./problems/objects.ts";
import type { Problem } from "./problems/problem.ts";
import { clears } from "./problems/recovery.ts";
import type { Trouble } from "./problems/trouble.ts";

/** Both hold checksums, so that a work item stays small. */
export interface ChangeFilter {
  /** Workloads whose progress could change a finding. */
  families: number[];
  /** Signals whose repeats can change only a count. */
  steady: number[];
}

export const ONLY_FAILURES: ChangeFilter = { families: [], steady: [] };

/** How long a repeat may go unread. A restarting container must be stable for as long, so no recovery is put off. */
const RECOUNT_AFTER = minutes(10);
/** What has been failing for this long is counted no more often than its message may be edited. */
const CHRONIC = { after: hours(1), recountAfter: minutes(15) };
/** A new message is kept exact while the rest of a backlog arrives. */
const STEADY_AFTER = minutes(2);
/** A longer wait may come from a clock that is ahead, and then the repeats decide. */
const USUAL_WAIT = minutes(5);
/** Past this a cluster has no filter, and everything is news. */
const MOST_ENTRIES = 2000;

/** All that a signal says, but for its times and counts. */
function gistOf(signal: Signal): number {
  const { key, signed, object } = signal;
  if (signal.type === "failure") return crc32(`${key} ${signed} ${object.uid} ${signal.cause} ${signal.subject}`);
  const { state, progress } = signal;
  const shown = state && [
    state.shows,
    state.replicas?.ready,
    state.replicas?.desired,
    progress.map(({ step }) => step),
  ];
  return crc32(`${key} ${signed} ${object.uid} ${shown}`);
}

export function isNews(signal: Signal, { families, steady }: ChangeFilter): boolean {
  if (signal.alert) return true;
  if (signal.type === "progress") {
    if (families.length === 0) return false;
    // Its labels route the findings in it.
    if (signal.object.kind === "Namespace") return true;
    if (!families.includes(crc32(familyOf(signal.object, signal.owner, signal.node)))) return false;
  }
  return steady.length === 0 || !steady.includes(gistOf(signal));
}

const troublesIn = ({ root, symptoms }: Problem): Trouble[] => [root, ...symptoms];

/** An Event may name neither its object's owner nor its node, and then the name alone places it. */
const familiesOf = ({ family, ref, owner, node }: KnownObject): string[] =>
  owner || (node && ref.name.endsWith(node)) ? [family, familyOf(ref), familyOf(ref, undefined, node)] : [family];

/** Steps that a failing object takes again and again, as a crashing container starts. */
function futileSteps(object: KnownObject, troubles: readonly Trouble[]): Signal[] {
  if (Number.isFinite(lastTime(object, "Deleted"))) return [];
  const isShown = troubles.some(({ ongoing }) => ongoing);
  const mayClear = (step: Progress): boolean =>
    step.step === "Ready" || troubles.some((trouble) => clears(step, trouble));
  return object.steps.filter(({ state, progress }) => (state && isShown) || !progress.some(mayClear));
}

export interface Judged extends Pick<Case, "problems" | "explainedBy"> {
  record: FindingRecord | undefined;
  dueAt: number | undefined;
}

function needsNoRepeats({ record, dueAt = Number.POSITIVE_INFINITY }: Judged, wall: number): boolean {
  const finding = record?.finding;
  if (finding?.status === "open") return wall >= (finding.activeSince ?? wall) + STEADY_AFTER;
  return finding?.reason === "harmless" || (finding?.reason === "waiting-to-settle" && dueAt <= wall + USUAL_WAIT);
}

/** When the repeats that a filter excuses have to be read. */
export function nextRecount(cases: Iterable<Judged>, wall: number): number {
  for (const { record } of cases) {
    const { status, activeSince = wall } = record?.finding ?? {};
    if (status === "open" && wall < activeSince + CHRONIC.after) return wall + RECOUNT_AFTER;
  }
  return wall + CHRONIC.recountAfter;
}

/** The problems whose signals could change a finding, each with whether its repeats can change only a count. */
export type Watched = Map<Problem, boolean>;

/** `isUrgent` names the causes whose every repeat counts. */
export function watchedIn(cases: Iterable<Judged>, wall: number, isUrgent: (cause: string) => boolean): Watched {
  const watched: Watched = new Map();
  const watch = (problem: Problem): void => {
    if (problem.state !== "cleared" && !watched.has(problem)) watched.set(problem, false);
  };
  for (const judged of cases) {
    const { record, problems, explainedBy } = judged;
    const isSteady = needsNoRepeats(judged, wall) && !isUrgent(record?.finding.cause ?? "");
    for (const problem of problems)
      if (problem.state === "failing") watched.set(problem, isSteady && !problem.recovery);
    if (record?.finding.status !== "open" && record?.finding.status !== "quiet") continue;
    problems.forEach(watch);
    explainedBy.forEach(watch);
  }
  return watched;
}

/** The part of a filter for some problems. It must have all those that share an object. */
export function filterPartOf(problems: readonly Problem[], watched: Watched): ChangeFilter {
  const troubled = new Map<KnownObject, Trouble[]>();
  const unsteady = new Set<KnownObject>();
  const steady: number[] = [];
  for (const problem of problems) {
    const isCalm = watched.get(problem);
    if (isCalm === undefined) continue;
    for (const trouble of troublesIn(problem)) {
      troubled.set(trouble.object, [...(troubled.get(trouble.object) ?? []), trouble]);
      if (isCalm) for (const signal of trouble.signals) steady.push(gistOf(signal));
      else unsteady.add(trouble.object);
    }
  }
  const families = new Set<string>();
  for (const [object, troubles] of troubled) {
    if (!unsteady.has(object)) for (const signal of futileSteps(object, troubles)) steady.push(gistOf(signal));
  }
  for (const relatives of new Set([...troubled.keys()].map((object) => object.relatives))) {
    for (const relative of relatives) for (const family of familiesOf(relative)) families.add(family);
  }
  return { families: [...families].map((family) => crc32(family)), steady };
}

export function changeFilterOf(parts: readonly ChangeFilter[]): ChangeFilter | undefined {
  if (sumOf(parts, ({ families, steady }) => families.length + steady.length) > MOST_ENTRIES) return undefined;
  return { families: joined(parts.map(({ families }) => families)), steady: joined(parts.map(({ steady }) => steady)) };
}
