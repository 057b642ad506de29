// What is news. Channels, roll-ups, pagers and holds all ask here, and differ only in how soon they say it.
import { picked, sortedSet, sumOf } from "../../core/lists.ts";
import { type Severity, severityRank } from "../../core/severity.ts";
import { minutes } from "../../core/time.ts";
import { REOPEN_WINDOW } from "../../diagnosis/engine/windows.ts";
import { failingIn } from "../../diagnosis/finding.ts";
import { type Member, memberKey } from "../../incidents/episodes.ts";
import type { Growth } from "../notice.ts";

/** How bad it is in one cluster. A pair, as a thousand of them are stored in one item. */
export type Size = [objects: number, severity: Severity];

/** What someone has been told of how far an incident reaches. */
export interface Heard {
  /** By member. */
  sizes: Record<string, Size>;
  /** Since when it has been much smaller than that. */
  smallerSince?: number;
  /** It has shrunk once already, so to grow again soon after the next time is only to flap. */
  hasShrunk?: boolean;
}

/** A few pods come and go in any rollout, whereas each node takes its own pods with it. */
const FEWEST_MORE = { nodes: 1, others: 5 };
/** How long it must stay smaller before growing back is news. */
const SHRINKING_HOLDS = minutes(5);

/** A team whose pods only suffer from someone else's node has no objects of its own, so its workloads count. */
export const objectsIn = ({ shares }: Member): number =>
  shares.some(({ objects }) => objects > 0) ? sumOf(shares, failingIn) : sumOf(shares, ({ active }) => Number(active));

/** Only what has lasted is news, though all that fails is then told. */
const settledIn = (member: Member): number => objectsIn(member) - sumOf(member.shares, ({ settling = 0 }) => settling);

const isAboutNodes = ({ shares }: Member): boolean =>
  shares.every(({ objects, example = "Node/" }) => objects === 0 || example.startsWith("Node/")) &&
  shares.some(({ objects, example }) => objects > 0 && example !== undefined);

/** Half as many again. */
export function isManyMore(member: Member, before: number, after = settledIn(member)): boolean {
  return (
    after > before && after - before >= Math.max(before / 2, FEWEST_MORE[isAboutNodes(member) ? "nodes" : "others"])
  );
}

const isWorse = (severity: Severity, than: Severity): boolean => severityRank(severity) > severityRank(than);

/** After being told of the `open` members. Of the rest, those in `all` are remembered, in case they come back. */
export function hearing(before: Heard | undefined, open: readonly Member[], all: readonly Member[]): Heard {
  const sizes: Heard["sizes"] = {};
  for (const key of all.map(memberKey)) if (before?.sizes[key]) sizes[key] = before.sizes[key];
  for (const member of open) {
    const key = memberKey(member);
    const [objects, severity] = sizes[key] ?? [0, member.severity];
    sizes[key] = [
      Math.max(objects, objectsIn(member)),
      isWorse(severity, member.severity) ? severity : member.severity,
    ];
  }
  return before ? { ...before, sizes } : { sizes };
}

/** Each open member that has been heard of, with its size then. */
const sizesOf = ({ sizes }: Heard, open: readonly Member[]): { member: Member; known?: Size }[] =>
  open.map((member) => ({ member, known: sizes[memberKey(member)] }));

/** Another cluster, many more objects or a worse severity. Nothing when only repeats and a few objects have come. */
export function growthSince(heard: Heard, open: readonly Member[]): Growth | undefined {
  const all = sizesOf(heard, open);
  if (all.every(({ member, known }) => known && settledIn(member) <= known[0] && !isWorse(member.severity, known[1])))
    return undefined;
  const familiar = picked(all, ({ member, known }) => known && { member, before: known[0], severity: known[1] });
  const larger = familiar.filter(({ member, before }) => settledIn(member) > before);
  const [total, more] = [
    sumOf(familiar, ({ before }) => before),
    sumOf(larger, ({ member, before }) => settledIn(member) - before),
  ];
  // A few more in each of many clusters are many more too.
  const isWide = larger.some(({ member }) => isManyMore(member, total, total + more));
  const clustersOf = (some: { member: Member }[]): string[] => sortedSet(some.map(({ member }) => member.cluster));
  const growth = {
    added: clustersOf(all.filter(({ known }) => !known)),
    grown: clustersOf(larger.filter(({ member, before }) => isWide || isManyMore(member, before))),
    worsened: clustersOf(familiar.filter(({ member, severity }) => isWorse(member.severity, severity))),
  };
  return Object.values(growth).some((clusters) => clusters.length > 0) ? growth : undefined;
}

/** Whether there is any more of it at all, news or not. */
export const isLarger = (heard: Heard, open: readonly Member[]): boolean =>
  sizesOf(heard, open).some(({ member, known }) => !known || objectsIn(member) > known[0]);

/** Takes note of a partial recovery that has held, so that a relapse is news. */
export function afterShrinking(heard: Heard, open: readonly Member[], now: number): { heard: Heard; dueAt?: number } {
  const smaller = sizesOf(heard, open).filter(
    ({ member, known }) =>
      known &&
      objectsIn(member) > 0 &&
      (isManyMore(member, objectsIn(member), known[0]) || isWorse(known[1], member.severity)),
  );
  if (smaller.length === 0)
    return { heard: heard.smallerSince === undefined ? heard : { ...heard, smallerSince: undefined } };
  const { smallerSince = now, hasShrunk } = heard;
  const dueAt = smallerSince + (hasShrunk ? REOPEN_WINDOW : SHRINKING_HOLDS);
  if (now < dueAt) return { heard: { ...heard, smallerSince }, dueAt };
  const sizes = { ...heard.sizes };
  for (const { member } of smaller) sizes[memberKey(member)] = [objectsIn(member), member.severity];
  return { heard: { sizes, hasShrunk: true } };
}

/** When news was last said, and how many pieces had come in a row by then. */
export interface Pace {
  at: number;
  streak: number;
}

const LONGEST_WAIT = minutes(15);
/** News that comes after this long starts a new row. */
const CALM = minutes(30);

/** Each piece of news in a row waits twice as long, so that a slow spread is gathered into a few words. */
export const nextNewsAt = ({ at, streak }: Pace, shortestWait: number): number =>
  at + Math.min(LONGEST_WAIT, shortestWait * 2 ** streak);

export const afterNews = ({ at, streak }: Pace, now: number): Pace => ({
  at: now,
  streak: now - at >= CALM ? 0 : streak + 1,
});
