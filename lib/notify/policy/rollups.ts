import { bisectRight } from "d3-array";
import { compareText } from "../../core/lists.ts";
import { hours } from "../../core/time.ts";
import { affectedWords } from "../../incidents/affected-words.ts";
import { type Incident, workloadsNow } from "../../incidents/incident.ts";
import { moreUrgentFirst } from "../../incidents/summary.ts";
import type { RollupEntry } from "../notice.ts";

export interface Listed {
  entry: RollupEntry;
  addedAt: number;
  closedAt?: number;
  /** How often there has been news of it since it was added. */
  worsened?: number;
  /** Whom its own post would have pinged. */
  mentions?: string[];
  /** It is silenced, and stays listed without a word. */
  hushed?: boolean;
}

/** One roll-up takes what is rolled up in the hour from its first entry. */
const SPAN = hours(1);
const NAMES_KEPT = 3;

export function rollupEntry(incident: Incident): RollupEntry {
  const { id, hint, severity, status } = incident;
  const workloads = workloadsNow(incident);
  const clusters = status === "open" ? incident.activeClusters : incident.clusters;
  return {
    incident: id,
    title: hint.title,
    severity,
    status,
    clusters: clusters.slice(0, NAMES_KEPT),
    clusterCount: clusters.length,
    workloads: workloads.slice(0, NAMES_KEPT),
    workloadCount: workloads.length,
    affected: affectedWords(incident, 2) || undefined,
    command: hint.steps.find(({ command }) => command)?.command,
  };
}

export const worstListedFirst = (a: Listed, b: Listed): number =>
  moreUrgentFirst(a.entry, b.entry) ||
  b.entry.clusterCount - a.entry.clusterCount ||
  a.addedAt - b.addedAt ||
  compareText(a.entry.incident, b.entry.incident);

/** Entries by the time until which their roll-up takes more, given those times for the roll-ups that exist. */
export function intoRollups(listed: readonly Listed[], existing: readonly number[]): Map<number, Listed[]> {
  const ends = existing.toSorted((a, b) => a - b);
  const late = listed.filter(({ addedAt }) => addedAt >= (ends.at(-1) ?? 0)).map(({ addedAt }) => addedAt);
  for (const addedAt of late.sort((a, b) => a - b)) if (addedAt >= (ends.at(-1) ?? 0)) ends.push(addedAt + SPAN);
  const lists = ends.map((): Listed[] => []);
  for (const item of listed) lists[bisectRight(ends, item.addedAt)]?.push(item);
  return new Map(ends.map((until, index) => [until, lists[index] ?? []]));
}

/** The worst `count` come first, and in order. A storm's roll-up has thousands of entries, and shows few. */
export function worstInFront(listed: readonly Listed[], count: number): Listed[] {
  const worst: Listed[] = [];
  const rest: Listed[] = [];
  for (const item of listed) {
    const last = worst[count - 1];
    if (last && worstListedFirst(item, last) >= 0) rest.push(item);
    else {
      worst.push(item);
      rest.push(...worst.sort(worstListedFirst).splice(count));
    }
  }
  return worst.concat(rest);
}
