// A channel has one delivery for each fingerprint. Before the next incident takes it, what the last one still has to
// say is set aside, so that neither waits for the other.

import { concurrently } from "../../core/concurrently.ts";
import { earliest } from "../../core/lists.ts";
import { KEPT } from "../../core/work/partition.ts";
import { fleetSize } from "../../diagnosis/fleet/fleet-size.ts";
import { emptiedBy } from "../../incidents/episodes.ts";
import { summarize } from "../../incidents/summary.ts";
import type { DeliveryResult } from "../delivery/deliver.ts";
import { edit, findPosted, postOnce } from "../delivery/messages.ts";
import type { RespondPorts } from "../ports.ts";
import { renderIncident } from "../sinks/slack/render/incident.ts";
import { renderNews } from "../sinks/slack/render/news.ts";
import { renderMoved } from "../sinks/slack/render/nudges.ts";
import type { ChannelView, Situation } from "../situation.ts";
import { type Audience, audienceOf } from "./audience.ts";
import { type ClosingNote, closingNoteRows } from "./closing-note-rows.ts";
import { forgetIfTakenOver } from "./handover.ts";
import { tagOf } from "./message.ts";
import { fallsBack } from "./outages.ts";
import { tellChannel } from "./tell-channel.ts";

const idOf = ({ channel, tag }: ClosingNote): string => `${channel}/${tag.incident}`;

async function closingNoteFor(
  ports: RespondPorts,
  { delivery, members, view, cause }: Audience,
): Promise<ClosingNote | undefined> {
  const { channel, message, told, blocked, pointing, unreachable } = delivery;
  const owesEnd = told?.status === "open" || told?.owesEnd;
  if (!told || pointing || unreachable || !(owesEnd || blocked)) return undefined;
  const note = { channel, message, tag: tagOf(delivery) };
  const incident = emptiedBy(members) ? undefined : summarize(delivery.incident, members, ports.catalogue);
  if (!incident || incident.status === "open")
    return { ...note, content: renderMoved(ports.catalogue.get(cause).label) };

  const notice = { incident, fleetSize: await fleetSize(ports.table), flapping: false };
  const kind = incident.status;
  const reply = {
    content: renderNews({ kind }, notice, told.returns),
    tag: tagOf(delivery, `${told.replies + 1}/${kind}`),
  };
  return { ...note, content: renderIncident(notice), reply: owesEnd && !view.hushed ? reply : undefined };
}

/** For an incident that has been followed by another. It makes no call to Slack. */
export async function setAsideClosingNotes(ports: RespondPorts, ended: Situation, views: ChannelView[]): Promise<void> {
  await concurrently(views, async (view) => {
    const audience = audienceOf(ended, view);
    await forgetIfTakenOver(audience);
    // At most it has a line in a roll-up.
    if (audience.delivery.postedAt === undefined) return void (await tellChannel(ports, audience));
    const note = await closingNoteFor(ports, audience);
    if (note) await closingNoteRows(ports.table, ended.fingerprint).put(idOf(note), note, ended.now + KEPT);
  });
}

async function say(ports: RespondPorts, { store }: Situation, note: ClosingNote): Promise<DeliveryResult<unknown>> {
  const { channel, tag, content, reply } = note;
  const found = note.message
    ? ({ ok: true, ref: note.message, earlier: true } as const)
    : await findPosted(ports, store.intents, { to: { channel }, tag });
  if (!found.ok || !found.ref) return found;
  const edited = await edit(ports, found.ref, content, tag);
  if (!edited.ok || !reply) return edited;
  return postOnce(ports, store.intents, { ...reply, to: { channel: found.ref.channel, thread: found.ref.ts } });
}

/** Says what was set aside, and answers with when to try again. */
export async function sendClosingNotes(ports: RespondPorts, situation: Situation): Promise<number | undefined> {
  const rows = closingNoteRows(ports.table, situation.fingerprint);
  const dueTimes = await concurrently(await rows.all(), async (note) => {
    if ((note.retryAt ?? 0) > ports.now()) return note.retryAt;
    const said = await say(ports, situation, note);
    if (said.ok || said.kind === "gone" || fallsBack(ports, note.channel, said))
      return void (await rows.delete(idOf(note)));
    await rows.put(idOf(note), { ...note, retryAt: said.retryAt }, ports.now() + KEPT);
    return said.retryAt;
  });
  return earliest(dueTimes);
}
