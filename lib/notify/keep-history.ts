import { earliest, picked, sortedSet } from "../core/lists.ts";
import { cleanText } from "../core/text/clean.ts";
import { plain } from "../core/text/hint.ts";
import type { Episode, Member } from "../incidents/episodes.ts";
import { outcomeOf, type TeamOutcome } from "../incidents/history/entry.ts";
import { markHistoryStart, reviseEntry } from "../incidents/history/store.ts";
import { summarize } from "../incidents/summary.ts";
import { placesOf, silencePlaces } from "./policy/routes.ts";
import { isLive, membersOf, type Part, seenFrom, silenceOnPart } from "./policy/views.ts";
import type { NotifyPorts } from "./ports.ts";
import type { ChannelView, Situation } from "./situation.ts";

const LONGEST_TITLE = 160;

/** Each new worker does this once. */
export async function startHistory(ports: NotifyPorts): Promise<void> {
  if (ports.notifyMemory.done.has("history")) return;
  await markHistoryStart(ports);
  ports.notifyMemory.done.add("history");
}

/** Where a part goes that has no message in Slack: a digest, a ticket or a Teams channel. */
const otherTeamsOf = ({ routed }: Part): string[] =>
  routed.flatMap((one) => (one.channel ? [] : placesOf({ ...one, pagers: [] })));

/** What each team has been told of. One that a new route names only after the end was told nothing. */
function membersByTeam(
  situation: Situation,
  views: ChannelView[],
  known: ReadonlyMap<string, unknown>,
): Map<string, Member[]> {
  const { parts, silences, now } = situation;
  const teams = new Map<string, Member[]>();
  for (const { delivery, members, audible } of views) {
    const { channel } = delivery;
    const wasTold = known.has(channel) || delivery.postedAt !== undefined || audible.length > 0;
    if (delivery.unreachable) teams.set(channel, []);
    else if (wasTold && members.length > 0) teams.set(channel, members);
  }
  const unposted = parts.filter(({ routed }) => routed.some(({ channel }) => !channel));
  if (unposted.length === 0) return teams;
  const isHeard = (part: Part): boolean =>
    isLive(part) && silencePlaces(part.routed).some((place) => !silenceOnPart(silences, part, now, place));
  for (const team of new Set(unposted.flatMap(otherTeamsOf))) {
    const own = seenFrom(parts, [team]).filter((part) => otherTeamsOf(part).includes(team));
    if (!teams.has(team) && (known.has(team) || own.some(isHeard))) teams.set(team, membersOf(own));
  }
  return teams;
}

const areSame = (a: readonly Member[], b: readonly Member[]): boolean =>
  a.length === b.length && a.every((member, index) => member === b[index]);

/** Brings the incident's one row of history up to date. */
export function keepHistory(
  ports: NotifyPorts,
  situation: Situation,
  views: ChannelView[],
  { members }: Episode,
): Promise<void> {
  const { incident: id, fingerprint, holds } = situation;
  let titled: { members: readonly Member[]; title: string } | undefined;
  /** Most often one team sees the whole. */
  function titleOf(some: readonly Member[]): string {
    if (titled && areSame(titled.members, some)) return titled.title;
    const title = cleanText(plain(summarize(id, some, ports.catalogue)?.hint.title ?? []), LONGEST_TITLE);
    titled = { members: some, title };
    return title;
  }
  return reviseEntry(ports, id, (stored) => {
    const whole = outcomeOf(members, stored, titleOf);
    if (!whole) return undefined;
    const known = new Map(stored?.teams.map((outcome) => [outcome.team, outcome]));
    const told = membersByTeam(situation, views, known);
    const teams = picked(sortedSet([...known.keys(), ...told.keys()]), (team): TeamOutcome | undefined => {
      const [before, own] = [known.get(team), told.get(team)];
      // Its route has gone, so it ends with the whole.
      if (!own && before?.status === "open") return { ...before, status: whole.status, closedAt: whole.closedAt };
      const outcome = own ? outcomeOf(own, before, titleOf) : before;
      const hold = holds.find(({ kind, channel }) => kind === "acknowledged" && channel === team);
      return outcome && { team, ...outcome, acknowledgedAt: outcome.acknowledgedAt ?? hold?.at };
    });
    const acknowledgedAt = earliest([whole, ...teams].map((outcome) => outcome.acknowledgedAt));
    return { id, fingerprint, cause: members[0]?.cause ?? "unknown", ...whole, acknowledgedAt, teams };
  });
}
