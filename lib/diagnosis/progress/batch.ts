// A namespace's progress is a log of batches. Merging goes by rank, so order, repeats and overlaps decide nothing.
import { sumOf } from "../../core/lists.ts";
import { hours, minutes } from "../../core/time.ts";
import { RETIRE_AFTER } from "../engine/windows.ts";
import type { ProgressSignal } from "../signal.ts";

/** Progress of one namespace that is stored in one row. A summary is a batch that stands for all before it. */
export interface ProgressBatch {
  /** Its place in the log: our clock, just before it was written. */
  at: number;
  signals: ProgressSignal[];
  /** In a summary, when each of its signals expires. */
  expiries?: number[];
}

/** Evidence outlives the failure that it clears. */
export const PROGRESS_EXPIRY = RETIRE_AFTER + hours(3);
/** No batch is still on its way after this long, as every function that writes one has timed out. */
export const WRITTEN_WITHIN = minutes(5);

/** Even as UTF-8 that does not pack, this much JSON fits in a row. */
const MOST_CHARACTERS = 100_000;
/** Roughly what is stored. */
const BYTES_PER = { row: 450, signal: 60 };
/** A write costs 20 times what a read does, so a summary has to save several reads of its own size. */
const WORTH_SAVING = { bytes: 6000, timesItsSize: 1.5 };

/** The version of each signal with the greatest rank. */
export function newestOf(signals: Iterable<ProgressSignal>): ProgressSignal[] {
  const newest = new Map<string, ProgressSignal>();
  for (const signal of signals) if (signal.rank > (newest.get(signal.key)?.rank ?? "")) newest.set(signal.key, signal);
  return [...newest.values()];
}

/** As few batches as hold these signals. */
export function batchesOf(signals: readonly ProgressSignal[], at: number): ProgressBatch[] {
  const batches: ProgressBatch[] = [];
  let room = 0;
  for (const signal of signals) {
    const size = JSON.stringify(signal).length;
    if (size > room) {
      batches.push({ at, signals: [] });
      room = MOST_CHARACTERS;
    }
    batches.at(-1)?.signals.push(signal);
    room -= size;
  }
  return batches;
}

const bytesOf = (rows: number, signals: number): number => rows * BYTES_PER.row + signals * BYTES_PER.signal;

/** What may be read in place of the batches before `at`, without idle or expired signals. Nothing if that would not pay. */
export function summaryOf(
  log: readonly ProgressBatch[],
  at: number,
  isIdle: (signal: ProgressSignal) => boolean,
): ProgressBatch[] | undefined {
  const covered = log.filter((batch) => batch.at < at);
  const before = bytesOf(
    covered.length,
    sumOf(covered, ({ signals }) => signals.length),
  );
  if (before < WORTH_SAVING.bytes) return undefined;

  const expiries = new Map<string, number>();
  const versionOf = ({ key, rank }: ProgressSignal): string => `${rank} ${key}`;
  for (const batch of covered) {
    // Whole hours pack well.
    const ofBatch = Math.ceil((batch.at + PROGRESS_EXPIRY) / hours(1)) * hours(1);
    for (const [index, signal] of batch.signals.entries()) {
      const version = versionOf(signal);
      expiries.set(version, Math.max(batch.expiries?.[index] ?? ofBatch, expiries.get(version) ?? 0));
    }
  }
  const expiryOf = (signal: ProgressSignal): number => expiries.get(versionOf(signal)) ?? 0;
  const kept = newestOf(covered.flatMap(({ signals }) => signals)).filter(
    (signal) => expiryOf(signal) > at && !isIdle(signal),
  );
  const after = bytesOf(1, kept.length);
  if (before - after < Math.max(WORTH_SAVING.bytes, WORTH_SAVING.timesItsSize * after)) return undefined;
  return batchesOf(kept, at).map((batch) => ({ ...batch, expiries: batch.signals.map(expiryOf) }));
}
