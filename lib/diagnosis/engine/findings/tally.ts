import { compareText, groupBy, joined, picked, sortedSet, sumOf } from "../../../core/lists.ts";
import { seriesName } from "../../../core/names/generated.ts";
import { workloadName } from "../../../core/names/workload.ts";
import { pack } from "../../../core/table/packing.ts";
import type { Finding, Share } from "../../finding.ts";
import type { FailureSignal } from "../../signal.ts";
import { alertsOfShare, alertsOfVictim, mergedAlerts } from "../alerts/notes.ts";
import type { KnownObject } from "../problems/objects.ts";
import type { Problem } from "../problems/problem.ts";
import { stillSuffers } from "./victims.ts";

// A finding is one item in the table, however large its cluster.
const ALWAYS_NAMED = 1000;
/** The record may hold them once more, as totals, and has targets and labels too. */
const MOST_PACKED_BYTES = 160_000;
const MOST_BYSTANDERS = 100;

const nameOf = ({ workload }: KnownObject): string | undefined => workload && workloadName(workload);

/** A claim is told under the workload that waits for it. */
export function shareName({ root, symptoms }: Problem): string | undefined {
  const waiting = root.object.ref.kind === "PersistentVolumeClaim" ? symptoms[0] : undefined;
  return nameOf((waiting ?? root).object);
}

/** Other workloads whose pods or alerts show its symptoms. */
const victimsOf = ({ root, symptoms }: Problem): string[] =>
  picked(
    symptoms,
    ({ object, latest }) =>
      (object.family !== root.object.family && (object.ref.kind === "Pod" || latest.alert) && nameOf(object)) ||
      undefined,
  );

/** The shares that a problem adds to. */
export const workloadsOf = (problem: Problem): (string | undefined)[] => [shareName(problem), ...victimsOf(problem)];

/** Several thousand have room. Past that, namespaces take turns, so that each one's team is still told. */
function withoutRoom(shares: readonly Share[]): Set<Share> {
  const bytes = shares.length > ALWAYS_NAMED ? pack(JSON.stringify(shares), "").length : 0;
  if (bytes <= MOST_PACKED_BYTES) return new Set();
  const byNamespace = groupBy(shares, ({ workload = "" }) => workload.slice(0, workload.indexOf("/")));
  const turns = joined([...byNamespace.values()].map((own) => own.map((share, turn) => ({ share, turn }))));
  // In whole hundreds, so that the same ones keep their names while counts change.
  const room = Math.max(ALWAYS_NAMED, 100 * Math.floor((shares.length * MOST_PACKED_BYTES) / bytes / 100));
  const left = turns.sort((a, b) => a.turn - b.turn).slice(room);
  return new Set(left.map(({ share }) => share));
}

export function mergeShares(shares: readonly Share[]): Share[] {
  if (shares.length < 2) return [...shares];
  const byName = [...groupBy(shares, ({ workload = "" }) => workload)].sort(([a], [b]) => compareText(a, b));
  const merged = (workload: string, parts: Share[]): Share => ({
    workload: workload || undefined,
    objects: sumOf(parts, ({ objects }) => objects),
    failing: sumOf(parts, ({ failing = 0 }) => failing),
    occurrences: sumOf(parts, ({ occurrences }) => occurrences),
    active: parts.some(({ active }) => active),
    ...mergedAlerts(parts),
    example: (parts.find(({ active }) => active) ?? parts.findLast(({ example }) => example))?.example,
  });
  const all = byName.map(([workload, parts]) => merged(workload, parts));
  const rest = withoutRoom(all);
  if (rest.size === 0) return all;
  const isNameless = (share: Share): boolean => !share.workload || rest.has(share);
  return [merged("", all.filter(isNameless)), ...all.filter((share) => !isNameless(share))];
}

/** Finds the share that stands for a workload, which is the nameless one if its own had no room. */
export function shareNameIn(shares: readonly Share[]): (workload: string | undefined) => string | undefined {
  if (shares.length < ALWAYS_NAMED) return (workload) => workload;
  const named = new Set(shares.map(({ workload }) => workload));
  return (workload) => (named.has(workload) ? workload : undefined);
}

/** A Job that fails at each run is one thing that fails, however many runs and pods it leaves behind. */
function countedAs(object: KnownObject): KnownObject | string {
  const isRun = [object.ref.kind, object.owner?.kind, object.workload?.kind].some((kind) => kind?.endsWith("Job"));
  const { workload } = object;
  return isRun && workload ? workloadName({ ...workload, name: seriesName(workload) }) : object;
}

/** Objects and occurrences are the root cause's own. Symptoms add only their workloads. */
export function sharesOf(
  problems: readonly Problem[],
  counts: (signal: FailureSignal) => boolean = () => true,
): Share[] {
  const seen = new Set<KnownObject>();
  const failingNow = new Set<KnownObject | string>();
  const shares: Share[] = [];
  for (const problem of problems) {
    const { root } = problem;
    const active = problem.state === "failing";
    const signals = root.signals.filter(counts);
    const isNew = signals.length > 0 && !seen.has(root.object);
    if (isNew) seen.add(root.object);
    const occurrences = sumOf(signals, ({ count }) => count);
    const example = root.object.id;
    const failing = Number(active && !failingNow.has(countedAs(root.object)));
    if (active) failingNow.add(countedAs(root.object));
    const alerts = alertsOfShare(problem);
    shares.push({
      workload: shareName(problem),
      objects: Number(isNew),
      failing,
      occurrences,
      active,
      example,
      ...alerts,
    });
    for (const workload of new Set(victimsOf(problem)))
      shares.push({
        workload,
        objects: 0,
        failing: 0,
        occurrences: 0,
        active: stillSuffers(problem, workload),
        example,
        ...alertsOfVictim(problem, workload),
      });
  }
  return mergeShares(shares);
}

export function bystandersOf(problems: readonly Problem[], { shares }: Finding): string[] | undefined {
  const troubles = joined(problems.map(({ root, symptoms }) => [root, ...symptoms]));
  const names = new Set(troubles.map(({ object }) => nameOf(object) ?? ""));
  names.delete("");
  for (const { workload = "" } of shares) names.delete(workload);
  return names.size > 0 ? sortedSet(names).slice(0, MOST_BYSTANDERS) : undefined;
}

export const symptomsOf = (problems: readonly Problem[]): string[] =>
  sortedSet(
    joined(
      problems.map(({ root, symptoms }) =>
        symptoms.filter(({ cause }) => cause.id !== root.cause.id && !cause.lastResort).map(({ cause }) => cause.id),
      ),
    ),
  );
