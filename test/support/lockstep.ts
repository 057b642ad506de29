import { expect } from "vitest";
import { minutes } from "../../lib/core/time.ts";
import { createTracker, loaded } from "../../lib/diagnosis/assess/tracker.ts";
import { createCatalogue } from "../../lib/diagnosis/causes/catalogue.ts";
import type { Assessment } from "../../lib/diagnosis/engine/assessment.ts";
import { withVersion } from "../../lib/diagnosis/engine/combined.ts";
import type { Clock, FindingRecord } from "../../lib/diagnosis/engine/findings/lifecycle.ts";
import { signalsOf } from "../../lib/diagnosis/engine/signals.ts";
import { TrackedCluster } from "../../lib/diagnosis/engine/tracked/cluster.ts";
import type { Signal } from "../../lib/diagnosis/signal.ts";
import { type Observation, observedAt } from "../../lib/intake/observation.ts";
import { defaultConfig } from "../../lib/runtime/config/schema.ts";

export const catalogue = createCatalogue(defaultConfig());
export const setting = { cluster: "east", labels: {}, isActedOn: () => false };
export const clockAt = (wall: number, lag = 0) => ({ now: wall - lag, wall, hasWatermark: lag > 0, snapshot: false });
const asStored = (value: unknown) => JSON.parse(JSON.stringify(value));
const byFingerprint = (records: FindingRecord[]) =>
  Object.fromEntries(records.map((record) => [record.finding.fingerprint, record]));

export const signalsIn = (observation: Observation, signed = false) =>
  signalsOf(observation, catalogue, { receivedAt: observedAt(observation), signed });

const slotOf = ({ type, key, object }: Signal) => `${type} ${type === "progress" ? object.namespace : ""} ${key}`;

/** All that has come, kept in the plainest way, and judged from nothing each time. */
export function fromScratch() {
  const signals = new Map<string, Signal>();
  let records: FindingRecord[] = [];
  const state = () => ({
    ...setting,
    failures: [...signals.values()].filter((signal) => signal.type === "failure"),
    progress: [...signals.values()].filter((signal) => signal.type === "progress"),
    records: asStored(records),
  });
  return {
    state,
    add(signal: Signal) {
      const known = signals.get(slotOf(signal));
      if (known?.type === "failure" && signal.type === "failure" && signal.combined)
        signals.set(slotOf(signal), withVersion(known, signal, catalogue));
      else if (!known || signal.rank > known.rank) signals.set(slotOf(signal), signal);
    },
    advance(clock: Clock, openInFleet?: ReadonlySet<string>) {
      const fresh = loaded(state(), catalogue);
      const assessment = fresh.advance(clock, openInFleet);
      for (const signal of assessment.idle) signals.delete(slotOf(signal));
      records = fresh.records();
      return { assessment, records };
    },
  };
}

export interface Turn {
  openInFleet?: ReadonlySet<string>;
  /** It has `crashed` before it stored an attempt, or did so by a clock that was `ahead`. Or it is `away` this turn. */
  worker?: "crashed" | "ahead" | "away";
}

/** Holds two that advance to what is computed from scratch: a cluster in a replay's memory, and a warm worker. */
export function lockstep() {
  const [tracked, track, scratch] = [new TrackedCluster(setting, catalogue), createTracker(1), fromScratch()];
  const told = new Map<string, FindingRecord>();
  return {
    /** The cluster in memory may get them in another order. */
    add(signals: Signal[], reordered = signals) {
      for (const signal of signals) scratch.add(signal);
      for (const signal of reordered) tracked.apply(signal);
    },
    advance(clock: Clock, { openInFleet, worker }: Turn = {}): Assessment {
      const stored = scratch.state();
      const { assessment, records } = scratch.advance(clock, openInFleet);
      const expected = asStored(byFingerprint(records));
      function check({ changeFilter, dueAt = Number.POSITIVE_INFINITY, idle }: Assessment, kept: FindingRecord[]) {
        expect(asStored(byFingerprint(kept))).toEqual(expected);
        expect(changeFilter).toEqual(assessment.changeFilter);
        expect(dueAt).toBeLessThanOrEqual(assessment.dueAt ?? Number.POSITIVE_INFINITY);
        expect(idle.map(slotOf).sort()).toEqual(assessment.idle.map(slotOf).sort());
      }

      const inMemory = tracked.advance(clock, openInFleet);
      for (const signal of inMemory.idle) tracked.signals.remove(signal);
      for (const { fingerprint, before, after } of inMemory.findings) {
        expect(before).toBe(told.get(fingerprint));
        if (after) told.set(fingerprint, after);
        else told.delete(fingerprint);
      }
      check(inMemory, [...told.values()]);

      if (worker === "away") return inMemory;
      if (worker === "crashed") track(stored, catalogue).advance(clock, openInFleet);
      if (worker === "ahead")
        track(stored, catalogue).advance(clockAt(clock.wall + minutes(15), clock.wall - clock.now));
      const warm = track(stored, catalogue);
      check(warm.advance(clock, openInFleet), warm.records());
      return inMemory;
    },
  };
}
