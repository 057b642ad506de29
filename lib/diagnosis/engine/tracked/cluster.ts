import { sameAsStored } from "../../../core/json.ts";
import { compareText, earliest, sortedSet } from "../../../core/lists.ts";
import type { Catalogue } from "../../causes/catalogue.ts";
import type { FailureSignal, Signal } from "../../signal.ts";
import type { Assessment, ClusterSetting, ClusterState, FindingChange } from "../assessment.ts";
import { type Judged, nextRecount, watchedIn } from "../change-filter.ts";
import { awaitsBacklog, LOOK_AGAIN_AFTER, SILENCE, silentSince } from "../findings/catching-up.ts";
import { type Clock, type FindingRecord, foldTarget } from "../findings/lifecycle.ts";
import { outcomeOf } from "../findings/outcome.ts";
import { idleFailures, nextRetirement } from "../findings/retirement.ts";
import { plainFingerprint } from "../problems/fingerprint.ts";
import type { Problem } from "../problems/problem.ts";
import { HORIZON } from "../windows.ts";
import { TrackedProblems } from "./problems.ts";
import { TrackedSignals } from "./signals.ts";

const byFingerprint = (a: FindingRecord, b: FindingRecord): number =>
  compareText(a.finding.fingerprint, b.finding.fingerprint);

/** Due times hold only while both clocks move together. */
const hasRunOn = (last: Clock | undefined, { now, wall, hasWatermark }: Clock): boolean =>
  last?.hasWatermark === hasWatermark && wall - last.wall === now - last.now;

/**
 * One cluster's state, as a value that advances. `apply` takes signals in any order and any number of times, and
 * `advance` gives the findings that have changed. The stages, of which each redoes only what its input has changed:
 * 1. `problems/` folds a namespace's signals into root causes, and judges whether each still fails.
 * 2. `findings/` gathers those by fingerprint, and settles, clears or quiets each.
 * 3. The change filter says which input could alter the result, and idle signals retire.
 */
export class TrackedCluster {
  readonly signals: TrackedSignals;
  /** An `advance` has thrown, and has lost track of what was left to do. */
  isMidway = false;
  private readonly problems: TrackedProblems;
  private readonly cases = new Map<string, Judged>();
  /** The fingerprints to judge again, and the causes whose problems may now belong to other findings. */
  private stale = new Set<string>();
  private readonly staleCauses = new Set<string>();
  /** Loaded, though a finding already has the totals of signals with their keys. */
  private undeleted: FailureSignal[] = [];
  private lastClock: Clock | undefined;

  constructor(
    readonly setting: ClusterSetting,
    catalogue: Catalogue,
  ) {
    this.signals = new TrackedSignals(catalogue);
    this.problems = new TrackedProblems(catalogue);
  }

  apply(signal: Signal): void {
    this.signals.apply(signal);
  }

  /** Makes it hold what is stored, and nothing else. What it held already is not worked out again. */
  load({ failures, progress, records }: Pick<ClusterState, "failures" | "progress" | "records">): void {
    const counted = new Set(records.flatMap(({ retiring = [] }) => retiring));
    this.undeleted = failures.filter(({ key }) => counted.has(key));
    this.signals.keepOnly([...failures.filter(({ key }) => !counted.has(key)), ...progress]);
    const stored = new Map(records.map((record) => [record.finding.fingerprint, record]));
    for (const fingerprint of new Set([...this.cases.keys(), ...stored.keys()])) {
      this.restore(fingerprint, stored.get(fingerprint));
    }
  }

  /** Puts another record in a finding's place, which is then judged again. */
  restore(fingerprint: string, record: FindingRecord | undefined): void {
    const known = this.caseOf(fingerprint);
    if (!sameAsStored(known.record, record)) {
      this.stale.add(fingerprint);
      this.noteChange(known.record, record);
    }
    known.record = record;
  }

  records(): FindingRecord[] {
    const records: FindingRecord[] = [];
    for (const { record } of this.cases.values()) if (record) records.push(record);
    return records;
  }

  /** What the problems of a cause would be called if they named no variant. */
  plainFingerprints(cause: string): string[] {
    const own = this.problems.all().filter(({ root }) => root.cause.id === cause);
    return sortedSet(own.map(({ root }) => plainFingerprint(root)));
  }

  /** A new problem joins the incident in `openInFleet` that is its workload's, though it could be told apart. */
  advance(clock: Clock, openInFleet?: ReadonlySet<string>): Assessment {
    const { now, wall } = clock;
    this.isMidway = true;
    this.takeReturned(now);
    const problems = this.advanceProblems(now, openInFleet);
    const failures = this.signals.failures();
    const retiring = idleFailures(failures, problems, now);

    const isAllStale = retiring.length > 0 || !hasRunOn(this.lastClock, clock);
    this.lastClock = clock;
    for (const [fingerprint, { dueAt }] of this.cases) {
      if (isAllStale || (dueAt !== undefined && dueAt <= wall)) this.stale.add(fingerprint);
    }
    const findings = this.judge(problems, new Set(retiring.map(({ key }) => key)), clock);

    const changeFilter = this.problems.changeFilter(watchedIn(this.cases.values(), wall, this.setting.isActedOn));
    const retiresAt = nextRetirement(failures, now);
    const dueTimes = [
      retiresAt && retiresAt + (wall - now),
      changeFilter?.steady.length ? nextRecount(this.cases.values(), wall) : undefined,
    ];
    for (const { dueAt } of this.cases.values()) dueTimes.push(dueAt);
    const idle = [...retiring, ...this.undeleted, ...this.signals.idleProgress(failures, now)];
    this.isMidway = false;
    return { findings, idle, changeFilter, dueAt: earliest(dueTimes) };
  }

  /** An alert or a state that fails again has its old key. Only what is still idle is the signal that has retired. */
  private takeReturned(now: number): void {
    const isIdle = ({ lastSeen }: FailureSignal): boolean => lastSeen < now - HORIZON;
    for (const signal of this.undeleted) if (!isIdle(signal)) this.signals.put(signal);
    this.undeleted = this.undeleted.filter(isIdle);
  }

  private advanceProblems(now: number, openInFleet: ReadonlySet<string> | undefined): Problem[] {
    const causes = this.staleCauses;
    const placeAllAgain = (): void => {
      for (const { root } of this.problems.all()) causes.add(root.cause.id);
    };
    const recordsOf = (wanted: ReadonlySet<string>): FindingRecord[] =>
      this.records()
        .filter(({ finding }) => wanted.has(finding.cause))
        .sort(byFingerprint);

    if (openInFleet) placeAllAgain();
    for (const { root, symptoms } of this.problems.advance(this.signals, now, { causes, recordsOf, openInFleet })) {
      this.stale.add(root.fingerprint);
      for (const { fingerprint } of symptoms) this.stale.add(fingerprint);
    }
    // What is open elsewhere counts for this once.
    if (openInFleet) placeAllAgain();
    return this.problems.all();
  }

  private judge(problems: readonly Problem[], idle: ReadonlySet<string>, clock: Clock): FindingChange[] {
    const stale = this.stale;
    this.stale = new Set();
    this.gather(stale, problems);

    const absorbedBy = new Map<string, string[]>();
    for (const fingerprint of [...stale]) {
      const { record: previous, problems, explainedBy } = this.caseOf(fingerprint);
      const cause = foldTarget({ previous, problems, explainedBy });
      if (!cause) continue;
      if (!absorbedBy.has(cause)) absorbedBy.set(cause, []);
      absorbedBy.get(cause)?.push(fingerprint);
      stale.add(cause);
    }

    const { cluster, labels, audienceOf } = this.setting;
    const since = silentSince(this.cases.get(SILENCE)?.record, clock);
    const changes: FindingChange[] = [];
    for (const fingerprint of [...stale].sort()) {
      const known = this.caseOf(fingerprint);
      const { record: before, problems, explainedBy } = known;
      const absorbed = absorbedBy.get(fingerprint) ?? [];
      const setting = { cluster, labels, wall: clock.wall, idle, audienceOf, absorbed };
      const found = { previous: before, problems, explainedBy, takesOver: absorbed.length > 0 };
      if (awaitsBacklog(found, since) && !foldTarget(found)) {
        known.dueAt = clock.wall + LOOK_AGAIN_AFTER;
        this.stale.add(fingerprint);
        continue;
      }
      const { record: after, dueAt } = before || problems.length > 0 ? outcomeOf(found, setting, clock) : {};
      known.record = after;
      known.dueAt = dueAt;
      if (!after && problems.length === 0) this.cases.delete(fingerprint);
      if (after === before) continue;
      changes.push({ fingerprint, before, after });
      this.noteChange(before, after);
      // A record says more of the step to a new status than it goes on saying.
      if (after?.finding.status !== before?.finding.status) this.stale.add(fingerprint);
    }
    return changes;
  }

  /** Gives each of these cases its own problems, and those that hold its troubles as symptoms. */
  private gather(fingerprints: ReadonlySet<string>, problems: readonly Problem[]): void {
    if (fingerprints.size === 0) return;
    for (const fingerprint of fingerprints) {
      const known = this.caseOf(fingerprint);
      known.problems = [];
      known.explainedBy = [];
    }
    for (const problem of problems) {
      const own = problem.root.fingerprint;
      if (fingerprints.has(own)) this.caseOf(own).problems.push(problem);
      for (const { fingerprint } of problem.symptoms) {
        if (fingerprint !== own && fingerprints.has(fingerprint)) this.caseOf(fingerprint).explainedBy.push(problem);
      }
    }
  }

  private caseOf(fingerprint: string): Judged {
    let known = this.cases.get(fingerprint);
    if (!known) {
      known = { record: undefined, problems: [], explainedBy: [], dueAt: undefined };
      this.cases.set(fingerprint, known);
    }
    return known;
  }

  /** A finding that has been told keeps its workloads. */
  private noteChange(...records: (FindingRecord | undefined)[]): void {
    for (const record of records)
      if (record?.finding.openedAt !== undefined) this.staleCauses.add(record.finding.cause);
  }
}
