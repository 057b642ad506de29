// What the buttons do, for `/triage` and the command line. A refusal is an InputError.

import { InputError } from "../../core/input-error.ts";
import { counted } from "../../core/text/words.ts";
import { days } from "../../core/time.ts";
import { summarize } from "../../incidents/summary.ts";
import { acknowledge, type HoldRequest, type HoldResult, snooze } from "../../notify/acknowledge.ts";
import { holdsOn } from "../../notify/channels/holds-on.ts";
import type { Offer } from "../../notify/notice.ts";
import { coverageOf, placesOf } from "../../notify/policy/coverage.ts";
import { isLive } from "../../notify/policy/views.ts";
import type { Listing } from "../../notify/sinks/slack/answers.ts";
import type { RichText } from "../../notify/sinks/slack/blocks.ts";
import { bold, clip, code, date, smallPrint, textBlock, wordsOf } from "../../notify/sinks/slack/blocks.ts";
import { boldTitle } from "../../notify/sinks/slack/wording.ts";
import type { ChannelView } from "../../notify/situation.ts";
import { offersFor } from "../../runbooks/tell/offers.ts";
import { approveAs } from "./approve-as.ts";
import type { InChannel } from "./named-incident.ts";
import type { ActingPorts } from "./ports.ts";

/** As in the Snooze menu. What should last longer needs a silence, which has a reason. */
const LONGEST_SNOOZE = days(7);
const CODE_LENGTH = 8;
const TARGETS_IN_BLOCK = 20;

export const REFUSALS: Record<Extract<HoldResult, { ok: false }>["reason"], string> = {
  "unknown-incident": "That incident is no longer on record.",
  "not-in-channel": "No part of that incident belongs to this channel.",
  ended: "That incident has ended.",
};

/** Where to follow a run that has been approved. */
export const howItGoes = (incident: string, hasThread: boolean): string =>
  hasThread ? "The message's thread will say how it goes." : `triage runs --incident ${incident} shows how it goes.`;

export function whatIsSnoozed(view: ChannelView, where = "this channel"): string {
  const parts = view.parts.filter(isLive);
  const isPaged = parts.some(({ routed }) => routed.some(({ pagers }) => pagers.length > 0));
  const covers = `The snooze covers this incident for ${placesOf(coverageOf(parts))}, in ${where} only.`;
  return isPaged ? `${covers} It does not hold pages.` : covers;
}

function report({ catalogue }: ActingPorts, { situation, view }: InChannel, first: RichText, note = ""): Listing {
  const title = summarize(situation.incident, view.members, catalogue)?.hint.title ?? [];
  const head = [textBlock(first, boldTitle(title), note)];
  return { title: wordsOf(first), head, items: [], foot: () => [] };
}

const requestOf = ({ view }: InChannel, user: string): HoldRequest => ({ ...view.delivery, user });

function insist(result: HoldResult): void {
  if (!result.ok) throw new InputError(REFUSALS[result.reason]);
}

export async function acknowledgeAs(ports: ActingPorts, target: InChannel, user: string): Promise<Listing> {
  const { delivery } = target.view;
  const earlier = holdsOn(target.view, delivery.told).acknowledged;
  insist(await acknowledge(ports, requestOf(target, user)));
  const did = earlier ? `Already acknowledged by ${earlier.by}` : `Acknowledged by ${user}`;
  return report(ports, target, `👀 ${did} in ${delivery.channel}:`);
}

/** A `length` of 0 ends a snooze. */
export async function snoozeAs(ports: ActingPorts, target: InChannel, user: string, length: number): Promise<Listing> {
  if (length > LONGEST_SNOOZE) throw new InputError("a snooze lasts at most 7 days; use a silence for longer");
  const { view } = target;
  const { channel } = view.delivery;
  if (length === 0 && !view.snooze) return report(ports, target, `This is not snoozed in ${channel}:`);
  const until = ports.now() + length;
  insist(await snooze(ports, { ...requestOf(target, user), until }));
  if (length === 0) return report(ports, target, `🔔 ${user} ended the snooze in ${channel}:`);
  return report(ports, target, [`🔕 Snoozed by ${user} until `, date(until), ":"], whatIsSnoozed(view, channel));
}

/** It stands for one runbook and exactly these targets, as a button does. */
export const codeOf = ({ id }: Pick<Offer, "id">): string => id.slice(0, CODE_LENGTH);

export const offersOn = async (ports: ActingPorts, { situation, view }: InChannel): Promise<Offer[]> =>
  (await offersFor(ports, { fingerprint: situation.fingerprint, members: view.members, delivery: view.delivery })) ??
  [];

/** In place of the dialog that confirms a click. `command` is what goes before an offer's code. */
export function offerListing(ports: ActingPorts, target: InChannel, offers: Offer[], command: string): Listing {
  const first = offers.length > 0 ? "Nothing is approved yet. This awaits approval:" : "Nothing awaits approval for:";
  const items = offers.flatMap((offer) => {
    const names = offer.targets.map(({ cluster, name, workload }) => clip(`${workload ?? name} in ${cluster}`, 200));
    const heading = textBlock(
      [bold(`${clip(offer.runbook, 63)}: ${clip(offer.label, 200)}`), ` · ${counted(names.length, "target")}`],
      ["To approve: ", code(`${command} ${codeOf(offer)}`)],
    );
    const blocks = [heading];
    while (names.length > 0) blocks.push(textBlock(names.splice(0, TARGETS_IN_BLOCK).join("\n")));
    return blocks;
  });
  const more = smallPrint(`There is more, which triage approve ${target.situation.incident} lists.`);
  return { ...report(ports, target, first), items, foot: (leftOut) => (leftOut > 0 ? [more] : []) };
}

export async function approveByCode(
  ports: ActingPorts,
  target: InChannel,
  typed: string,
  who: { user: string; terminal?: string },
): Promise<Listing> {
  const offer = (await offersOn(ports, target)).find((one) => codeOf(one) === typed);
  if (!offer)
    throw new InputError(`nothing awaits approval with the code "${typed}" now; leave the code out to see what does`);
  const { incident, channel, message } = target.view.delivery;
  const result = await approveAs(ports, { incident, channel, offer: offer.id, ...who });
  if (!result.ok) throw new InputError(result.reason);
  const first = `Approved ${clip(offer.runbook, 63)} (${clip(offer.label, 200)}) for:`;
  return report(ports, target, first, howItGoes(incident, message !== undefined));
}
