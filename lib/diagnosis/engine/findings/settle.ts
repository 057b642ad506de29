import { earliest, joined, maxOf, minOf, sumOf } from "../../../core/lists.ts";
import { hours, minutes } from "../../../core/time.ts";
import type { FindingReason } from "../../finding.ts";
import type { FailureSignal } from "../../signal.ts";
import { lastTime } from "../problems/objects.ts";
import type { Problem } from "../problems/problem.ts";
import { clears } from "../problems/recovery.ts";
import type { Trouble } from "../problems/trouble.ts";
import { STATE_SOURCE } from "../signals.ts";
import { SLOWEST_REPEAT } from "../windows.ts";

/** Where a trouble's present run of failures began, and its count then. */
export interface StreakStart {
  at: number;
  count: number;
}

/** By trouble, for those whose Event is older than their present run. */
export type StreakStarts = Record<string, StreakStart>;

export interface SettlingState {
  /** When the finding may open if nothing changes. Absent while it needs more evidence. */
  at?: number;
  reason: FindingReason;
  runs: StreakStarts;
}

export interface SettleClock {
  now: number;
  /** `now` is a watermark, on the cluster's own clock. */
  hasWatermark: boolean;
  /** Judge what is wrong now, with no waiting. */
  snapshot: boolean;
}

const MIN_REPORTS = 3;
const MOST_RUNS = 50;
const NODE_REMOVAL = minutes(10);
/** How long before a fault a cordon or a scale-up still accounts for it. */
const PATIENCE_REACH = hours(6);

function isUnbroken(trouble: Trouble, start: StreakStart): boolean {
  const { lastSeen, count, timing, quietAfter } = trouble;
  if (trouble.object.evidence.some((step) => step.at > start.at && step.at < lastSeen && clears(step, trouble))) {
    return false;
  }
  if (count === 0) return true;
  return lastSeen - start.at <= Math.max(1, count - start.count) * (timing.maxGap ?? quietAfter);
}

/** The kubelet's back-off doubles from ten seconds, so one of minutes follows several crashes in a row. */
const LONG_BACK_OFF = /back-off \dm/;

/** An Event keeps its first time through days of calm, so that time alone does not show how long a fault has lasted. */
function runStart(trouble: Trouble, known: StreakStarts): StreakStart {
  const { signals, ongoing, timing, latest } = trouble;
  const firstOf = (some: FailureSignal[]): StreakStart | undefined =>
    some.length > 0 ? { at: minOf(some, ({ firstSeen }) => firstSeen), count: 1 } : undefined;
  const byState = firstOf(signals.filter(({ source }) => source === STATE_SOURCE));
  // A state dates a crash loop from the pod's start, however long it ran well first.
  const stateKnows = timing.opens !== "restarting" || LONG_BACK_OFF.test(latest.message);
  if (byState && ongoing && stateKnows) return byState;
  const whole = firstOf(signals.filter(({ source }) => source !== STATE_SOURCE)) ?? (stateKnows ? byState : undefined);
  const unbroken = [whole, known[trouble.key]].find((start) => start && isUnbroken(trouble, start));
  return unbroken ?? { at: trouble.lastSeen, count: trouble.count };
}

/** With no count to go on: it was reported just now, and its object has made no progress for its settling time. */
function seemsToLast({ uncounted, lastSeen, object, timing }: Trouble, now: number): boolean {
  const progressAt = maxOf(object.evidence, ({ at }) => at);
  return uncounted && now - lastSeen <= SLOWEST_REPEAT && lastSeen - progressAt >= timing.settle;
}

/** A pod whose steps are on record has taken none since it failed to set up, however few reports there are. */
function isHeldUp({ timing, object, lastSeen }: Trouble, start: StreakStart, now: number): boolean {
  const isOnRecord = Number.isFinite(lastTime(object, "Scheduled"));
  const movedOn = object.evidence.some(
    ({ at, step }) => (at > lastSeen || (at === lastSeen && step === "Pulling")) && step !== "Scheduled",
  );
  return timing.clearedBy.includes("Pulling") && isOnRecord && !movedOn && now - start.at >= timing.settle;
}

/** The kubelet gives the runtime minutes to make a sandbox, so a timeout and a failed retry have lasted already. */
const hasTimedOut = ({ signals }: Trouble): boolean =>
  signals.length > 1 && signals.some(({ message }) => /pod sandbox: rpc error: code = DeadlineExceeded/.test(message));

/** When one trouble has met its cause's bar, given when its run began. */
function settlesAt(
  trouble: Trouble,
  start: StreakStart,
  { now, hasWatermark, snapshot }: SettleClock,
): number | undefined {
  const { opens, patience } = trouble.timing;
  const expected = patience && lastTime(trouble.object, patience.after) >= start.at - PATIENCE_REACH;
  const wait = expected ? patience.settle : trouble.timing.settle;
  // Without a watermark the reports' own times decide, as the cluster's clock may be ahead of ours. With one, a backlog
  // waits for it, and so for whatever recovery is still on its way.
  const outlasted = trouble.lastSeen - start.at >= wait;
  const waited = outlasted && !hasWatermark ? now : start.at + trouble.skew + wait;
  const definitely = snapshot && !expected ? now : waited;
  if (opens === "definite") return definitely;

  const restarted = lastTime(trouble.object, "Started") > trouble.lastSeen;
  // An exporter that sends no repeats shows a crash loop as one back-off and no restart.
  const stillDown = trouble.ongoing || (!restarted && (snapshot || trouble.count <= 1));
  if (opens === "restarting" && stillDown) return definitely;
  if (trouble.ongoing) return waited;
  // Each kill follows several failed probes, so three of them are no passing trouble.
  if (snapshot && trouble.cause.id === "probe.restarted" && trouble.count - start.count + 1 >= MIN_REPORTS) return now;
  if (snapshot && (seemsToLast(trouble, now) || isHeldUp(trouble, start, now))) return now;
  if (snapshot && hasTimedOut(trouble) && isHeldUp(trouble, { ...start, at: start.at - wait }, now)) return now;
  // An exporter that sends no repeats shows it only so: one report, and no step after it.
  const heldUpAt = start.at + wait;
  if (!hasWatermark && !snapshot && trouble.count === 1 && isHeldUp(trouble, start, heldUpAt))
    return heldUpAt + trouble.skew;
  const reports = trouble.count - start.count + 1;
  return outlasted && (trouble.count === 0 || reports >= MIN_REPORTS) ? waited : undefined;
}

/** A node that the cloud takes back is not ready for some minutes, until it is removed. */
const excusedUntil = ({ cause, firstSeen }: Trouble, { snapshot }: SettleClock): number =>
  cause.id === "node.interrupted" && !snapshot ? firstSeen + NODE_REMOVAL : 0;

function repeats(problems: readonly Problem[]): boolean {
  const [first] = problems;
  if (first?.root.timing.opens !== "repeated") return false;
  const span = maxOf(problems, ({ lastSeen }) => lastSeen) - minOf(problems, ({ firstSeen }) => firstSeen);
  return sumOf(problems, ({ root }) => Math.max(1, root.count)) >= MIN_REPORTS && span >= first.root.timing.settle;
}

/** Whether the problems that share a fingerprint in one cluster are worth telling, and from when. */
export function settle(problems: readonly Problem[], known: StreakStarts, moment: SettleClock): SettlingState {
  const failing = problems.filter(({ state }) => state === "failing");
  const harmful = failing.filter(({ root, liveSymptoms }) => !root.harmless || liveSymptoms.length > 0);
  if (harmful.length === 0) return { reason: "harmless", runs: {} };

  const runs = new Map<string, StreakStart>();
  function startOf(trouble: Trouble): StreakStart {
    const start = runStart(trouble, known);
    if ((start.at !== trouble.firstSeen || trouble.ongoing) && runs.size < MOST_RUNS) runs.set(trouble.key, start);
    return start;
  }

  // Pods that are replaced before any of them settles, and fail alike, are one fault.
  const replacedSince = minOf(
    problems.filter(({ state, endsAt }) => state === "gone" && endsAt > moment.now),
    ({ firstSeen }) => firstSeen,
  );
  const times = harmful.map(({ root, liveSymptoms }) => {
    const start = startOf(root);
    const since = root.timing.opens === "definite" ? { ...start, at: Math.min(start.at, replacedSince) } : start;
    // A symptom that would be told by itself shows that its cause lasts.
    const bySymptom = liveSymptoms
      .filter((symptom) => symptom.cause !== root.cause)
      .map((symptom) => settlesAt(symptom, startOf(symptom), moment))
      .map((at) => at && Math.max(at, excusedUntil(root, moment)));
    const expected = root.timing.patience && Number.isFinite(lastTime(root.object, root.timing.patience.after));
    return [root.harmless ? undefined : settlesAt(root, since, moment), ...(expected ? [] : bySymptom)];
  });
  const at = repeats(harmful) ? moment.now : earliest(joined(times));
  return { at, reason: at === undefined ? "not-lasting" : "waiting-to-settle", runs: Object.fromEntries(runs) };
}
