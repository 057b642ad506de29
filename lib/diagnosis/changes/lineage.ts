// What changed, from a workload's revisions.
import { earliest, maxOf, minOf } from "../../core/lists.ts";
import type { Target } from "../finding.ts";
import type { Signal } from "../signal.ts";
import type { Change, Release } from "./change.ts";
import { differencesBetween } from "./differences.ts";
import { type FailingWorkload, isJustBefore, OLDEST_CHANGE, SKEW, signalsAbout } from "./failing.ts";
import type { Revision } from "./revision.ts";

export interface SeenRevision extends Revision {
  /** Its workload's key. */
  family: string;
  signed: boolean;
  /** When it was first seen with this number. */
  seenAt: number;
  /** When what is stored of it was seen. */
  statedAt: number;
}

/** A revision in its place in the workload's history. */
interface Dated {
  revision: SeenRevision;
  /** When it took over, if that is known. */
  at?: number;
}

type Found = Omit<Change, "workload">;

/** The API server cuts a generated name's prefix to this length. */
const PREFIX_LENGTH = 58;

function belongsTo({ name }: Revision, about: Pick<Signal, "object" | "owner">, hash: string | undefined): boolean {
  const { object, owner } = about;
  if (!name) return false;
  if (object.kind !== "Pod") return object.name === name;
  // A StatefulSet's pods are labelled with the revision's name, and a DaemonSet's with its end.
  if (hash) return name === hash || name.endsWith(`-${hash}`);
  return owner ? owner.name === name : object.name.startsWith(`${name}-`.slice(0, PREFIX_LENGTH));
}

const podIn = (signals: Signal[]) =>
  signals.flatMap((signal) => (signal.type === "progress" && signal.state?.pod) || [])[0];

/** When a pod was made, or else first heard of. A StatefulSet's pods reuse their names, so only scheduling dates those. */
function bornAt(failing: FailingWorkload, target: Target): number {
  const own = signalsAbout(failing, target);
  const steps = own.flatMap((signal) => (signal.type === "progress" && !signal.state ? signal.progress : []));
  return podIn(own)?.createdAt ?? steps.find(({ step }) => step === "Scheduled")?.at ?? Number.NEGATIVE_INFINITY;
}

const inOrder = (a: SeenRevision, b: SeenRevision): number =>
  (a.number ?? 0) - (b.number ?? 0) || (a.createdAt ?? a.seenAt) - (b.createdAt ?? b.seenAt);

function dated(held: SeenRevision[], { signals }: FailingWorkload): Dated[] {
  return held.map((revision, index) => {
    const { name, createdAt, seenAt } = revision;
    const earlier = held.slice(0, index);
    const wasSeenBefore = earlier.some((other) => other.name === name);
    const isReused = wasSeenBefore || earlier.some((other) => (other.createdAt ?? 0) > (createdAt ?? seenAt));
    if (createdAt !== undefined && !isReused) return { revision, at: createdAt };
    // Going back to an old template renumbers its ReplicaSet, and `describe` does not date one.
    const steps = signals.flatMap((signal) =>
      signal.type === "progress" && signal.object.name === name ? signal.progress : [],
    );
    const firstPods = steps.find(({ step }) => step === "FirstPods")?.at;
    if (wasSeenBefore) return { revision, at: seenAt };
    return { revision, at: firstPods ?? (isReused ? undefined : firstPodOf(revision, signals)) };
  });
}

const firstPodOf = (revision: Revision, signals: Signal[]): number | undefined =>
  earliest(signals.map((signal) => (belongsTo(revision, signal, undefined) ? podIn([signal])?.createdAt : undefined)));

/** A crash loop is ready for moments too, so a revision whose pods crashed was never healthy. */
function wasHealthy(revision: SeenRevision, all: SeenRevision[], { signals }: FailingWorkload): boolean {
  const own = signals.filter(
    (signal) => signal.object.kind === "Pod" && belongsTo(revision, signal, podIn([signal])?.revision),
  );
  const crashed = own.some(
    (signal) => signal.type === "failure" && signal.cause.startsWith("container.") && /BackOff/.test(signal.reason),
  );
  const isReady = own.some(
    (signal) => signal.type === "progress" && signal.state && signal.progress.some(({ step }) => step === "Ready"),
  );
  return !crashed && (isReady || all.some(({ template, healthy }) => healthy && template === revision.template));
}

const isSame = (a: Dated | undefined, b: Dated | undefined): boolean =>
  a !== undefined && b !== undefined && differencesBetween(a.revision, b.revision).length === 0;

/** The first of a run of equal templates, such as a restart or a CronJob leaves. */
function startOfRun(line: Dated[], index: number): number {
  let start = index;
  while (isSame(line[start - 1], line[start])) start--;
  return start;
}

/** Where a failing object is in the line, or -1. */
function placeOf(line: Dated[], target: Target, failing: FailingWorkload): number {
  const { object } = target;
  const newest = line.at(-1)?.revision;
  if (object.kind === newest?.workload.kind) return line.length - 1;
  const pod = podIn(signalsAbout(failing, target));
  const named = line.findLastIndex(({ revision }) => belongsTo(revision, target, pod?.revision));
  const isNamedByOwner = newest?.name && !/^(?:Stateful|Daemon)Set$/.test(newest.workload.kind);
  if (named >= 0 || isNamedByOwner || object.kind !== "Pod" || (pod?.revision && newest?.name)) return named;
  const born = bornAt(failing, target);
  const images = Object.entries(pod?.images ?? {});
  return line.findLastIndex(
    ({ at = Number.POSITIVE_INFINITY, revision: { settings } }, index) =>
      (index === 0 || at <= born + SKEW) &&
      images.every(([container, image]) => isSameImage(image, settings?.[container]?.image ?? image)),
  );
}

/** An admission webhook may send a pod to a mirror, or pin its digest. */
function isSameImage(a: string, b: string): boolean {
  const [one, other] = [a, b].map((image) => image.split("/").at(-1)?.split("@")[0]);
  return one === other;
}

function changeAlong(line: Dated[], all: SeenRevision[], failing: FailingWorkload): Found | "none" | undefined {
  if (line.length < 2) return undefined;
  const places = failing.targets.map((target) => placeOf(line, target, failing));
  if (places.some((place) => place < 0)) return undefined;
  const current = line[maxOf(places, Number)];
  // If pods of an older revision fail too, or failed first, the newer one did not bring the fault.
  const inForce = line
    .slice(0, minOf(places, Number) + 1)
    .findLastIndex(({ at = Number.NEGATIVE_INFINITY }) => at <= failing.began + SKEW);
  const onset = startOfRun(line, inForce);
  const at = line[onset]?.at;
  if (!current || onset < 1 || at === undefined || !isJustBefore(at, failing)) return "none";

  // One that lasted was presumably in order, so the search for a healthy one ends there.
  const earlier = line.slice(0, onset);
  const lasted = earlier.findLastIndex((one) => (one.at ?? 0) < at - OLDEST_CHANGE);
  const healthy = earlier.slice(Math.max(0, lasted)).findLast(({ revision }) => wasHealthy(revision, all, failing));
  const [from, to] = [(healthy ?? earlier.at(-1))?.revision, current.revision];
  const differences = from ? differencesBetween(from, to) : [];
  if (!from || differences.length === 0) return "none";
  if (!from.name || !to.name || to.workload.kind === "CronJob") return { at, differences };
  const generations = all.flatMap(({ template, generation }) => (template === to.template && generation) || []);
  return {
    at,
    differences,
    revisions: {
      kind: to.workload.kind,
      from: { name: from.name, number: from.number, healthy: healthy !== undefined },
      to: { name: to.name, number: to.number },
      generation: generations.length > 0 ? maxOf(generations, Number) : undefined,
    },
  };
}

/** `none` where the revisions rule a change out, and nothing where they cannot tell. */
export function changeInRevisions(seen: SeenRevision[], failing: FailingWorkload): Found | "none" | undefined {
  // A workload that was deleted and made again has no history.
  const madeAt = maxOf(seen, ({ name, createdAt = 0 }) => (name ? 0 : createdAt));
  const all = seen.filter(({ statedAt }) => statedAt >= madeAt - SKEW);
  const known = all.filter(({ settings }) => settings);
  const held = known.filter(({ name }) => name).sort(inOrder);
  const own = known
    .filter(({ name }) => !name)
    .sort((a, b) => a.seenAt - b.seenAt || (a.generation ?? 0) - (b.generation ?? 0))
    .map((revision) => ({ revision, at: revision.seenAt }));
  return changeAlong(dated(held, failing), all, failing) ?? changeAlong(own, all, failing);
}

/** The workload's own word counts first: its revisions have its annotations, but not its labels. */
export function releaseAmong(all: SeenRevision[]): Release | undefined {
  const own = all.filter(({ name }) => !name).sort((a, b) => a.statedAt - b.statedAt || a.seenAt - b.seenAt);
  return (own.at(-1) ?? all.toSorted(inOrder).at(-1))?.release;
}
