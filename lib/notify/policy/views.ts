import { digest } from "../../core/digest.ts";
import { earliest, joined, maxOf, sortedSet } from "../../core/lists.ts";
import { SEVERITIES, type Severity } from "../../core/severity.ts";
import { sharedThingOf } from "../../diagnosis/causes/shared-things.ts";
import type { Finding, Share } from "../../diagnosis/finding.ts";
import { factsOf, type MatchFacts } from "../../diagnosis/match/match.ts";
import { isOpen, type Member } from "../../incidents/episodes.ts";
import type { Incident } from "../../incidents/incident.ts";
import { narrow } from "../../incidents/narrow.ts";
import type { NotifyConfig } from "../config/schema.ts";
import { type Heard, hearing } from "./extent.ts";
import { covers, type Snooze } from "./holds.ts";
import { asAffected, ownerOf, placementOf } from "./owners.ts";
import { isOnlyAffected, placesOf, type Routed } from "./routes.ts";
import type { Silence } from "./silence.ts";
import { silenceFor } from "./silences.ts";

/** One workload in one cluster: what is routed and silenced. */
export interface Part {
  key: string;
  member: Member;
  share: Share;
  facts: MatchFacts;
  routed: Routed[];
  /** What is asked about the shared thing that is at fault, if one is. */
  owner?: MatchFacts;
  /** The same part for the channels that are only affected, if there are any. */
  affected?: Part;
  /** When a silence ends that keeps some of it from being routed. */
  reroutesAt?: number;
}

/** What a channel or a pager remembers of an incident's parts, by their keys. */
export interface Seen {
  /** Those that it has been told of. They stay its own wherever they are routed later. */
  shown?: string[];
  /** Those that it is not being told about, because of a silence or a snooze. */
  muted?: string[];
}

export interface Viewer {
  seen: Seen;
  wants(part: Part): boolean;
  silenceOn(part: Part): Silence | undefined;
  snooze?: Snooze;
}

/** An incident as one channel or pager may see it. */
export interface View {
  members: Member[];
  parts: Part[];
  /** What is wrong now, and is neither silenced nor snoozed. */
  audible: Member[];
  /** The parts of that which it had been shown before. */
  familiar: Part[];
  /** To be stored once it has been told what this view shows. */
  seen: Required<Seen>;
  /** All that is wrong, or the last that was, is silenced or snoozed: messages are edited, and nobody is pinged. */
  hushed: boolean;
  /** The silence that hushes it, if one does. */
  silence?: Silence;
  /** Clusters in which something is still broken now that its silence or snooze is over. */
  unmuted: string[];
  /** The worst of what is wrong and is neither silenced nor snoozed. */
  severity?: Severity;
  /** What has just joined and is news however small, as when all that was shown before is silenced or snoozed. */
  arrivals: Part[];
  /** When the first silence or snooze on something broken ends. */
  changesAt?: number;
}

/** Keeps a delivery within one item. Parts beyond these just follow their routes. */
const MOST_REMEMBERED = 20_000;

/** An incident is looked at whenever one member changes, so the others' parts are kept for as long as they are. */
export type KnownParts = WeakMap<Member, { config: NotifyConfig; parts: Part[] }>;

/** The member as it is for those who are only affected by it. */
function affectedMember(member: Member, noun: string, channels: string[]): Member {
  return {
    ...member,
    severity: asAffected(member.severity),
    peakSeverity: member.peakSeverity && asAffected(member.peakSeverity),
    shares: member.shares.map((share) => ({ ...share, severity: share.severity && asAffected(share.severity) })),
    handled: { noun, channels, isOpen: isOpen(member) },
  };
}

function partsOfMember(member: Member, config: NotifyConfig, knownParts?: KnownParts): Part[] {
  const known = knownParts?.get(member);
  if (known?.config === config) return known.parts;
  const thing = sharedThingOf(member);
  const hasRoot = member.shares.some(({ objects }) => objects > 0);
  let mild: Member | undefined;
  const parts = member.shares.map((share, index): Part => {
    const facts = factsOf(member, share, config);
    const key = digest(`${member.cluster}/${member.openedAt}/${share.workload}`, 8);
    const asked = thing && ownerOf(member, facts);
    const isBystander = share.objects === 0 && hasRoot;
    const { routed, owner, affected } = placementOf(config, facts, asked, isBystander);
    const part = { key, member, share, facts, routed, owner: owner?.facts };
    if (!thing || !owner || affected.length === 0) return part;
    mild ??= affectedMember(member, thing.noun, owner.channels);
    const mildFacts = { ...facts, severity: asAffected(facts.severity) };
    return { ...part, affected: { key, member: mild, share: mild.shares[index] ?? share, facts: mildFacts, routed } };
  });
  knownParts?.set(member, { config, parts });
  return parts;
}

/** One part, as one channel or other receiver sees it. */
export const partIn = (part: Part, place: string | undefined): Part =>
  (place !== undefined && isOnlyAffected(part.routed, place) && part.affected) || part;

/** The parts as these places see them. Where they own any of a member, they see all of it as its owner. */
export function seenFrom(parts: Part[], places: readonly string[]): Part[] {
  if (!parts.some(({ affected }) => affected)) return parts;
  const isHere = (one: Routed): boolean => placesOf(one).some((place) => places.includes(place));
  const owned = new Set(
    parts.flatMap(({ member, routed }) => (routed.some((one) => !one.affected && isHere(one)) ? member : [])),
  );
  return parts.map((part) => (!owned.has(part.member) && part.routed.some(isHere) && part.affected) || part);
}

/** For a finding that no incident has placed. */
export function partOfShare(finding: Finding, share: Share, config: NotifyConfig): Part {
  const placed = partsOfMember({ openedAt: 0, ...finding }, config).find((part) => part.share === share);
  if (!placed) throw new Error("the share is not one of its finding's");
  return placed;
}

export const partsOf = (members: readonly Member[], config: NotifyConfig, known?: KnownParts): Part[] =>
  joined(members.map((member) => partsOfMember(member, config, known)));

/** A silence on an affected team's workloads does not keep a shared fault from its owner, unless it was made there. */
export function silenceOnPart(
  silences: readonly Silence[],
  { facts, owner, affected }: Pick<Part, "facts" | "owner"> & { affected?: unknown },
  now: number,
  channel: string | undefined,
): Silence | undefined {
  const onWorkload = affected ? silences.filter((silence) => silence.channel) : silences;
  return silenceFor(onWorkload, facts, now, channel) ?? (owner && silenceFor(silences, owner, now, channel));
}

/** Its member, at this part's own severity. */
export const asBadAs = ({ member, facts: { severity } }: Part): Member =>
  severity === member.severity ? member : { ...member, severity };

/** It has not ended, though it may be waiting for its recovery to hold. */
export const isLive = ({ member, share }: Part): boolean => isOpen(member) && !share.ended;
export const isBroken = (part: Part): boolean => isLive(part) && part.share.active;
const endOf = ({ member, share }: Part): number => share.ended?.at ?? member.closedAt ?? 0;

/** What is wrong now, or else what was wrong last. */
function currentParts(parts: readonly Part[]): Part[] {
  const live = parts.filter(isLive);
  if (live.length > 0) return live;
  const lastEnd = maxOf(parts, endOf);
  return parts.filter((part) => endOf(part) === lastEnd);
}

export function membersOf(parts: readonly Part[]): Member[] {
  const shares = new Map<Member, Share[]>();
  for (const { member, share } of parts) {
    const own = shares.get(member);
    if (own) own.push(share);
    else shares.set(member, [share]);
  }
  const members: Member[] = [];
  for (const [member, own] of shares) members.push(narrow(member, own));
  return members;
}

export function viewOf(all: readonly Part[], { seen, wants, silenceOn, snooze }: Viewer): View {
  const [shown, wasMuted] = [new Set(seen.shown), new Set(seen.muted)];
  const parts: Part[] = [];
  const added: string[] = [];
  const muted: string[] = [];
  const unmuted: string[] = [];
  const silences = new Map<Part, Silence>();
  const mutedParts = new Set<Part>();
  const changeTimes: (number | undefined)[] = [];
  // One pass, as a fleet's incident has thousands of parts, and is looked at whenever one changes.
  for (const part of all) {
    const { key } = part;
    const isShown = shown.has(key);
    if (!isShown && !wants(part)) continue;
    const silence = silenceOn(part);
    const mutedUntil = silence?.until ?? (snooze && covers(snooze, asBadAs(part)) ? snooze.until : undefined);
    if (silence) silences.set(part, silence);
    if (mutedUntil !== undefined) mutedParts.add(part);
    if (isLive(part) && (mutedUntil ?? part.reroutesAt) !== undefined) changeTimes.push(mutedUntil, part.reroutesAt);

    // What came and went under a silence is never told.
    const isWithheld = !isShown && (silence !== undefined || (wasMuted.has(key) && !isBroken(part)));
    if (isWithheld || (mutedUntil !== undefined && isLive(part))) muted.push(key);
    if (isWithheld) continue;
    parts.push(part);
    if (!isShown) added.push(key);
    if (mutedUntil === undefined && wasMuted.has(key) && isBroken(part)) unmuted.push(part.facts.cluster);
  }

  const current = currentParts(parts);
  const hushed = current.length > 0 && current.every((part) => mutedParts.has(part));
  const audible = current.filter((part) => isLive(part) && !mutedParts.has(part));
  const familiar = audible.filter(({ key }) => shown.has(key));
  const wasHushed = audible.length < current.length && familiar.length === 0;
  const members = membersOf(parts);
  return {
    members,
    parts,
    audible: audible.length === parts.length ? members : membersOf(audible),
    familiar,
    seen: {
      shown: seen.shown && added.length === 0 ? seen.shown : [...shown, ...added].slice(0, MOST_REMEMBERED),
      muted: muted.slice(0, MOST_REMEMBERED),
    },
    hushed,
    silence: hushed ? current.map((part) => silences.get(part)).find(Boolean) : undefined,
    unmuted: sortedSet(unmuted),
    severity: SEVERITIES.findLast((severity) => audible.some(({ facts }) => facts.severity === severity)),
    arrivals: wasHushed ? audible.filter(isBroken) : [],
    changesAt: earliest(changeTimes),
  };
}

export const isAffectedOnly = ({ members }: View): boolean => members.every(({ handled }) => handled);

/** For a record of version 1, which kept no sizes: what it was shown is taken to be known as it is now. */
export const heardBefore = ({ familiar }: View): Heard => hearing(undefined, membersOf(familiar), []);

/** What is silenced stays in the message, but does not make the incident ring any louder. */
export const asHeard = (incident: Incident, { severity = incident.severity }: View): Incident => ({
  ...incident,
  severity,
});
