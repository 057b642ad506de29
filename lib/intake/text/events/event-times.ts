import { seconds } from "../../../core/time.ts";
import { type TextClock, timeOf } from "../times.ts";
import type { EventRow } from "./event-row.ts";

export interface TimedRow {
  row: EventRow;
  firstSeen: number;
  lastSeen: number;
}

/** The default period of a probe, and the kubelet's first back-off. It dates repeats whose first age is unreadable. */
const USUAL_RETRY = seconds(10);

/**
 * Times the rows of one table. Ages are coarse, so rows of the same age are set a millisecond apart in their order.
 * A table that is not sorted by time lists each object's events as they first happened, which orders only those.
 */
export function timed(rows: EventRow[], clock: TextClock): TimedRow[] {
  // Thousands of rows share a few dozen ages.
  const written = new Set(rows.flatMap(({ first, last }) => [first, last]));
  const times = new Map([...written].map((text) => [text, timeOf(text, clock)]));
  const known = rows.flatMap((row) => times.get(row.last) ?? []);
  const isOldestFirst = known.every((time, index) => time >= (known[index - 1] ?? time));
  const isNewestFirst =
    !isOldestFirst && known.length > 3 && known.every((time, index) => time <= (known[index - 1] ?? time));
  const newestFirst = isNewestFirst ? rows : rows.toReversed();

  const ties = new Map<string, number>();
  const followedAt = new Map<string, number>();
  const result = newestFirst.map((row) => {
    const object = `${row.namespace}/${row.kind}/${row.name}`;
    // An unknown age is at least that of the object's next row.
    const last = times.get(row.last) ?? followedAt.get(object) ?? clock.now;
    followedAt.set(object, last);
    const tie = isOldestFirst || isNewestFirst ? `${last}` : `${last} ${object}`;
    const earlierBy = ties.get(tie) ?? 0;
    ties.set(tie, earlierBy + 1);
    const isUndated = row.first?.startsWith("<") ?? false;
    const first = isUndated ? last - (row.count - 1) * USUAL_RETRY : Math.min(times.get(row.first) ?? last, last);
    return { row, firstSeen: first - earlierBy, lastSeen: last - earlierBy };
  });
  return isNewestFirst ? result : result.reverse();
}
