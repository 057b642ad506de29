import { concurrently } from "../core/concurrently.ts";
import { joined, picked, sortedSet } from "../core/lists.ts";
import type { Row, Table } from "../core/table/table.ts";
import type { Episode } from "../incidents/episodes.ts";
import type { Silenced } from "../incidents/incident.ts";
import { readIncident } from "../incidents/read-incident.ts";
import { incidentIds, incidentIndex } from "../incidents/rows.ts";
import type { NotifyConfig } from "./config/schema.ts";
import type { NotifyMemory } from "./memory.ts";
import type { Attention } from "./policy/attention.ts";
import { type Hold, outgrownBy, type Snooze } from "./policy/holds.ts";
import type { Page } from "./policy/paging.ts";
import { mentionsFor, sameChannel, silencePlaces, spelling } from "./policy/routes.ts";
import { withoutSilenced } from "./policy/shared-messages.ts";
import type { Silence } from "./policy/silence.ts";
import { withFallback } from "./policy/undelivered.ts";
import {
  isLive,
  type Part,
  partIn,
  partsOf,
  seenFrom,
  silenceOnPart,
  type View,
  type Viewer,
  viewOf,
} from "./policy/views.ts";
import { holdRows, pageRows } from "./routing-rows.ts";
import type { Delivery } from "./rows.ts";
import { type DeliveryStore, deliveryStore } from "./rows.ts";
import { activeSilences } from "./silences.ts";

export interface ViewPorts {
  table: Table;
  config: NotifyConfig;
  now(): number;
  notifyMemory?: NotifyMemory;
}

/** All that decides who sees what of one incident. */
export interface Situation {
  config: NotifyConfig;
  now: number;
  fingerprint: string;
  incident: string;
  store: DeliveryStore;
  parts: Part[];
  silences: Silence[];
  deliveries: Delivery[];
  holds: Hold[];
  /** With those of the fingerprint's earlier incidents. */
  pages: Page[];
}

export interface ChannelView extends Attention {
  delivery: Delivery;
  mentions: string[];
}

/** The fingerprint of the incident with this id. */
export const findIncident = (table: Table, id: string): Promise<string | undefined> => incidentIds(table).get(id);

/** `rows` is the incident's partition. It and the silences are read here, unless they just have been. */
export async function situationOf(
  ports: ViewPorts,
  fingerprint: string,
  { record, members }: Episode,
  rows?: readonly Row<unknown>[],
  active?: Silence[],
): Promise<Situation> {
  const { config, table, notifyMemory } = ports;
  const now = ports.now();
  const store = deliveryStore(table, fingerprint);
  const [held, paged] = [holdRows(table, fingerprint), pageRows(table, fingerprint)];
  const silences = active ?? (await activeSilences({ table, config, notifyMemory, now: () => now }));
  const [delivered, placed, pages] = rows
    ? [store.deliveries.among(rows), held.among(rows), paged.among(rows)]
    : await Promise.all([store.deliveries.all(), held.all(), paged.all()]);
  const own = <T extends { incident: string }>(all: T[]): T[] => all.filter(({ incident }) => incident === record.id);
  const deliveries = own(delivered);
  const holds = deliveries.some(({ postedAt, rolledUp }) => postedAt !== undefined || rolledUp) ? own(placed) : [];
  const ownPages = own(pages);
  const parts = partsOf(members, config, notifyMemory?.parts).map((whole) => {
    const part = withoutSilenced(whole, silences, config, now);
    return ownPages.length > 0 ? withFallback(part, ownPages, config, now) : part;
  });
  return { config, now, fingerprint, incident: record.id, store, parts, silences, deliveries, holds, pages };
}

/** A fingerprint's present incident, if it has one. */
export async function readSituation(
  ports: ViewPorts,
  fingerprint: string,
  active?: Silence[],
): Promise<Situation | undefined> {
  const { episodes, rows } = await readIncident(ports.table, fingerprint, ports.notifyMemory?.members);
  const episode = episodes.at(-1);
  return episode && situationOf(ports, fingerprint, episode, rows, active);
}

/** Those that are open, and those of any `others` fingerprints. Each takes one query. */
export async function openSituations(ports: ViewPorts, others: string[] = []): Promise<Situation[]> {
  const [open, silences] = await Promise.all([incidentIndex(ports.table).open.all(), activeSilences(ports)]);
  const fingerprints = [...new Set([...open, ...others])];
  const situations = await concurrently(fingerprints, (fingerprint) => readSituation(ports, fingerprint, silences));
  return situations.filter((situation) => situation !== undefined);
}

/** Those that it is routed to, and those that were told of it, even if they would no longer be chosen. */
export function channelsConcerned({ config, parts, deliveries }: Situation): string[] {
  const channels = new Set(deliveries.map(({ channel }) => channel));
  if (deliveries.some(({ unreachable }) => unreachable)) channels.add(config.slack.channel);
  for (const { routed } of parts) for (const { channel } of routed) if (channel !== undefined) channels.add(channel);
  return [...channels].sort();
}

/** What each of those sees. */
export const channelViews = (situation: Situation): ChannelView[] =>
  channelsConcerned(situation).map((channel) => channelView(situation, channel));

/** `name` is a channel's name, or the id that Slack gave with the incident's message there. */
export function channelView(situation: Situation, name: string): ChannelView {
  const { config, now, incident, silences, deliveries } = situation;
  const stored = deliveries.find(({ channel, message }) => sameChannel(channel, name) || message?.channel === name);
  const delivery = stored ?? { incident, channel: spelling(config, name) };
  const { channel } = delivery;
  const lost = channel === config.slack.channel ? deliveries.filter(({ unreachable }) => unreachable) : [];
  const served = [channel, ...lost.map((other) => other.channel)];

  const viewer: Viewer = {
    seen: delivery.seen ?? {},
    wants: ({ routed }) => routed.some((one) => served.includes(one.channel ?? "")),
    silenceOn: (part) => silenceOnPart(silences, part, now, channel),
  };
  const parts = seenFrom(situation.parts, served);
  const unsnoozed = viewOf(parts, viewer);
  const holds = picked(situation.holds, (hold) =>
    hold.channel === channel ? outgrownBy(unsnoozed.members, hold) : undefined,
  );
  const snooze = holds.find((hold): hold is Snooze => hold.kind === "snoozed" && hold.until > now);
  const view = snooze ? viewOf(parts, { ...viewer, snooze }) : unsnoozed;
  const acknowledgement = holds.find((hold) => hold.kind === "acknowledged");
  // The view was made just now, so it is ours to add to.
  return Object.assign(view, pingsIn(view, delivery, served), { delivery, acknowledgement, snooze });
}

function pingsIn(view: View, delivery: Delivery, served: string[]): Pick<ChannelView, "arrivals" | "mentions"> {
  const mentioning = view.parts.filter(
    (part) => part.routed.some(({ mentions }) => mentions.length > 0) && isLive(part),
  );
  if (mentioning.length === 0) return { arrivals: view.arrivals, mentions: [] };
  const muted = new Set(view.seen.muted);
  const mentionsOf = ({ routed }: Part): string[] => served.flatMap((one) => mentionsFor(routed, one));
  const pinging = mentioning.filter(({ key }) => !muted.has(key));
  // One more workload is not news in itself, unless it is for somebody who has not been pinged.
  const pinged = new Set([...(delivery.mentioned ?? []), ...(delivery.pinged ?? [])]);
  const familiar = new Set(view.familiar);
  const forOthers = pinging.filter((part) => !familiar.has(part) && mentionsOf(part).some((one) => !pinged.has(one)));
  return {
    arrivals: [...new Set([...view.arrivals, ...forOthers])],
    mentions: sortedSet(joined(pinging.map(mentionsOf))),
  };
}

/** The first to end of the silences that, between them, keep all that is wrong from every channel. */
export function silencedIn({ parts, silences, now }: Situation): Silenced | undefined {
  if (silences.length === 0) return undefined;
  const all = parts
    .filter(isLive)
    .flatMap((part) =>
      silencePlaces(part.routed).map((channel) => silenceOnPart(silences, partIn(part, channel), now, channel)),
    );
  const [first] = all.includes(undefined) ? [] : all.sort((a, b) => (a?.until ?? 0) - (b?.until ?? 0));
  return first && { id: first.id, reason: first.reason, owner: first.owner, until: first.until };
}
