import { greatest } from "d3-array";
import { digest } from "../core/digest.ts";
import { REOPEN_WINDOW } from "../diagnosis/engine/windows.ts";
import type { Finding } from "../diagnosis/finding.ts";
import type { Reach } from "../diagnosis/match/match.ts";
import type { Silenced } from "./incident.ts";
import { type HeldReach, type Raise, type RaiseReason, raised } from "./reach.ts";

/** A finding that has been told to its incident. */
export type StoredMember = Finding & { openedAt: number };

/** With what only its incident, or one channel's view of that, knows. */
export interface Member extends StoredMember {
  reach?: Reach;
  /** Its `memberKey`, which is asked for many times in each look. */
  key?: string;
  /** Why a warning in it is critical. */
  raise?: RaiseReason;
  /** Set for those who are only affected: what is at fault, where that is routed, and whether it is still open. */
  handled?: { noun: string; channels: string[]; isOpen: boolean };
}

/** What those who are told remember it by. Its first return gives it a new key, and so is news. Later ones are flapping. */
export const memberKey = ({ key, cluster, openedAt, activeSince = openedAt }: Member): string =>
  key ?? digest(`${cluster}/${openedAt}/${activeSince > openedAt}`, 8);

/** Which incident a fingerprint has now. */
export interface IncidentRecord {
  id: string;
  /** Members that opened before this belong to an earlier incident. */
  since: number;
  /** Whether it was open when last stored, and so stored with no expiry. */
  open?: boolean;
  silenced?: Silenced;
  reach?: HeldReach;
  raise?: Raise;
}

export interface Episode {
  record: IncidentRecord;
  members: Member[];
  /** As their clusters judged them. */
  unraised: Member[];
}

/** By stored member: what its incident last made of it. While that is one object, so is all that is worked out from it. */
export type KnownMembers = WeakMap<Member, { basis: string; member: Member }>;

export function episodeWith(record: IncidentRecord, unraised: Member[], known?: KnownMembers): Episode {
  const { reach, raise } = record;
  if (!reach && !raise && !known) return { record, members: unraised, unraised };
  const clusters = new Set(raise?.clusters);
  const ifNotRaised = `${reach?.clusters} ${reach?.objects}`;
  const ifRaised = `${ifNotRaised} ${raise?.by} ${raise?.threshold} ${raise?.endedAt}`;
  const members = unraised.map((stored) => {
    const isRaised = raise !== undefined && clusters.has(stored.cluster);
    const basis = isRaised ? ifRaised : ifNotRaised;
    const last = known?.get(stored);
    if (last?.basis === basis) return last.member;
    const held = reach && { clusters: reach.clusters, objects: reach.objects };
    const reached = { reach: held, key: last?.member.key ?? memberKey(stored), ...stored };
    const member = isRaised ? raised(reached, raise) : reached;
    known?.set(stored, { basis, member });
    return member;
  });
  return { record, members, unraised };
}

const recordFor = ({ fingerprint, openedAt }: Member, since: number): IncidentRecord => ({
  id: `${digest(fingerprint, 6)}-${Math.floor(openedAt / 1000).toString(36)}`,
  since,
});

/** When an incident opened, to the second. */
export const openingOf = (id: string): number => Number.parseInt(id.slice(id.indexOf("-") + 1), 36) * 1000;

/** A fingerprint's members as incidents, oldest first. One that opens long after all others closed starts the next. */
export function episodesOf(
  record: IncidentRecord | undefined,
  members: readonly Member[],
  known?: KnownMembers,
): Episode[] {
  const episodes: Omit<Episode, "unraised">[] = [];
  let closedAt = Number.NEGATIVE_INFINITY;
  const current = members.filter(({ openedAt }) => openedAt >= (record?.since ?? 0));
  for (const member of current.sort((a, b) => a.openedAt - b.openedAt)) {
    const last = episodes.at(-1);
    if (!last) episodes.push({ record: record ?? recordFor(member, 0), members: [member] });
    else if (member.openedAt <= closedAt + REOPEN_WINDOW) last.members.push(member);
    else episodes.push({ record: recordFor(member, closedAt + 1), members: [member] });
    closedAt = Math.max(closedAt, member.closedAt ?? Number.POSITIVE_INFINITY);
  }
  return episodes.map((episode) => episodeWith(episode.record, episode.members, known));
}

export const isOpen = ({ status }: Finding): boolean => status === "open";

/** The cause that took the last of these members away, if that is how they ended. */
export function emptiedBy(members: readonly Member[]): { fingerprint: string; at: number } | undefined {
  if (members.some(isOpen)) return undefined;
  const last = greatest(members, ({ closedAt = 0 }) => closedAt);
  return last?.foldedInto ? { fingerprint: last.foldedInto, at: last.closedAt ?? 0 } : undefined;
}
