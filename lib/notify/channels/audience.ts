import { sameAsStored } from "../../core/json.ts";
import { KEPT, partitionOf } from "../../core/work/partition.ts";
import { notify } from "../../core/work/reconcile.ts";
import type { Member } from "../../incidents/episodes.ts";
import type { Undelivered } from "../delivery/deliver.ts";
import type { Part } from "../policy/views.ts";
import type { NotifyPorts } from "../ports.ts";
import type { Delivery, DeliveryStore } from "../rows.ts";
import type { ChannelView, Situation } from "../situation.ts";
import { fallsBack, recordOutage } from "./outages.ts";

/** One channel's view of one incident. */
export interface Audience {
  fingerprint: string;
  store: DeliveryStore;
  cause: string;
  members: Member[];
  view: ChannelView;
  /** Of the whole incident. */
  parts: Part[];
  /** As last stored. */
  delivery: Delivery;
}

export function audienceOf({ fingerprint, store, parts }: Situation, view: ChannelView): Audience {
  return {
    fingerprint,
    store,
    cause: parts[0]?.member.cause ?? "",
    members: view.members,
    view,
    parts,
    delivery: view.delivery,
  };
}

export async function save({ now }: NotifyPorts, audience: Audience, change: Partial<Delivery>): Promise<void> {
  const delivery = Object.assign({}, audience.delivery, change);
  if (sameAsStored(delivery, audience.delivery)) return;
  const isOpen = audience.members.some(({ status }) => status === "open") || audience.view.changesAt !== undefined;
  await audience.store.deliveries.put(delivery.channel, delivery, isOpen ? undefined : now() + KEPT);
  audience.delivery = delivery;
}

/** As `save`, for when the channel has been told all that it now sees. */
export async function saveSeen(ports: NotifyPorts, audience: Audience, change: Partial<Delivery> = {}): Promise<void> {
  await save(ports, audience, { seen: audience.view.seen, ...change });
  const { unmuted, arrivals } = audience.view;
  if (unmuted.length + arrivals.length > 0) audience.view = { ...audience.view, unmuted: [], arrivals: [] };
}

/** Records why Slack did not take a call, and answers with when to try again. */
export async function block(ports: NotifyPorts, audience: Audience, failure: Undelivered): Promise<number> {
  const { channel } = audience.delivery;
  const until = failure.retryAt;
  if (fallsBack(ports, channel, failure)) {
    if (await recordOutage(ports, channel, failure.error)) await notify(ports, partitionOf("channel", channel));
    await save(ports, audience, { unreachable: failure.error });
    return ports.now();
  }
  await save(ports, audience, { blocked: { error: failure.error, until } });
  return until;
}
