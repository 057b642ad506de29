// A fault that returns on the same object goes on in the same Event, whose count and first time then span two incidents.
import { joined, maxOf, minOf } from "../../../core/lists.ts";
import type { FailureSignal } from "../../signal.ts";
import type { Problem } from "../problems/problem.ts";

/** By Event, its count when a finding closed. */
export type SpentCounts = Record<string, number>;

/** What belongs to the incident before this one. */
export interface Spent {
  counts: SpentCounts;
  /** The first report that is known of the return. */
  until: number;
}

const MOST_EVENTS = 200;

const keyOf = ({ key, container }: FailureSignal): string => `${key} ${container?.name ?? ""}`;

/** Keeps what is known of the Events that are no longer among the problems, as they have begun to return. */
export function countsAtClose(problems: readonly Problem[], known: SpentCounts | undefined): SpentCounts | undefined {
  let counts = known;
  let size = Object.keys(known ?? {}).length;
  for (const signal of joined(problems.map(({ root }) => root.signals))) {
    const key = keyOf(signal);
    const before = counts?.[key];
    if (signal.count === 0 || signal.count === before || (before === undefined && size++ >= MOST_EVENTS)) continue;
    // With no prototype it is a plain table from the start, and no new class is made for each set of keys.
    if (counts === known) counts = Object.assign(Object.create(null), known);
    (counts as SpentCounts)[key] = signal.count;
  }
  return counts;
}

export function spentBefore(problems: readonly Problem[], counts: SpentCounts | undefined): Spent | undefined {
  const failing = problems.filter(({ state }) => state === "failing");
  return counts && failing.length > 0 ? { counts, until: minOf(failing, ({ lastSeen }) => lastSeen) } : undefined;
}

/** The problems as this incident has them. */
export function withoutSpent(problems: Problem[], spent: Spent | undefined): Problem[] {
  if (!spent) return problems;
  return problems.map((problem) => {
    const spentOf = (signal: FailureSignal): number => spent.counts[keyOf(signal)] ?? 0;
    if (maxOf(problem.root.signals, spentOf) <= 0) return problem;
    const signals = problem.root.signals.map((signal) => ({
      ...signal,
      count: Math.max(0, signal.count - spentOf(signal)),
    }));
    const firstSeen = Math.min(problem.lastSeen, Math.max(problem.firstSeen, spent.until));
    return { ...problem, firstSeen, root: { ...problem.root, signals } };
  });
}
