/** `Map.groupBy`, which Node 20 lacks. d3's `group` takes five times as long, and every wake-up calls this. */
export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

// These take a list rather than spread arguments, which overflow the stack on a large cluster.
export function maxOf<T>(items: readonly T[], measure: (item: T) => number): number {
  let most = Number.NEGATIVE_INFINITY;
  for (let at = 0; at < items.length; at++) most = Math.max(most, measure(items[at] as T));
  return most;
}

export function minOf<T>(items: readonly T[], measure: (item: T) => number): number {
  let least = Number.POSITIVE_INFINITY;
  for (let at = 0; at < items.length; at++) least = Math.min(least, measure(items[at] as T));
  return least;
}

export function sumOf<T>(items: readonly T[], measure: (item: T) => number): number {
  let sum = 0;
  for (let at = 0; at < items.length; at++) sum += measure(items[at] as T);
  return sum;
}

/** The soonest of the times that are set. */
export function earliest(times: readonly (number | undefined)[]): number | undefined {
  const soonest = minOf(times, (time) => time ?? Number.POSITIVE_INFINITY);
  return Number.isFinite(soonest) ? soonest : undefined;
}

export function sortedSet(items: Iterable<string>): string[] {
  return Array.isArray(items) && items.length < 2 ? items.slice() : [...new Set(items)].sort();
}

/** By code unit, so that the order is the same in every locale. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** A setting that is one name, a list of them, or absent. */
export const listOf = (names: string | readonly string[] | undefined): string[] =>
  typeof names === "string" ? [names] : [...(names ?? [])];

/** What `pick` finds in each item. It takes a tenth of the time that `flatMap` does. */
export function picked<T, R>(items: readonly T[], pick: (item: T) => R | undefined): R[] {
  const found: R[] = [];
  for (const item of items) {
    const value = pick(item);
    if (value !== undefined) found.push(value);
  }
  return found;
}

/** Several times faster than `flat` and `flatMap`, for the paths that every wake-up takes. */
export function joined<T>(lists: readonly (readonly T[])[]): T[] {
  const all: T[] = [];
  for (const list of lists) for (const item of list) all.push(item);
  return all;
}
