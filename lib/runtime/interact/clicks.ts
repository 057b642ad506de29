import { fleetSize } from "../../diagnosis/fleet/fleet-size.ts";
import { summarize } from "../../incidents/summary.ts";
import { acknowledge, snooze } from "../../notify/acknowledge.ts";
import { holdsOn } from "../../notify/channels/holds-on.ts";
import { saying } from "../../notify/sinks/slack/answers.ts";
import type { Click } from "../../notify/sinks/slack/controls.ts";
import { renderIncident } from "../../notify/sinks/slack/render/incident.ts";
import type { PrivateReply } from "../../notify/sinks/slack/response-url.ts";
import { channelView, findIncident, readSituation } from "../../notify/situation.ts";
import { offersFor } from "../../runbooks/tell/offers.ts";
import { waitsOn } from "../../runbooks/tell/waits.ts";
import { howItGoes, REFUSALS, whatIsSnoozed } from "./act.ts";
import { approveAs } from "./approve-as.ts";
import { renderDetails } from "./details.ts";
import { type Interaction, nameOf } from "./interaction.ts";
import { memberRows } from "./members.ts";
import type { InChannel } from "./named-incident.ts";
import type { InteractPorts } from "./ports.ts";
import { rolledUpIn, rolledUpPage } from "./rolled-up.ts";

type Asking<Kind extends Click["kind"]> = Extract<Click, { kind: Kind }>;

export const privately = (words: string): PrivateReply => ({ message: saying(words), placement: "private" });

/** An incident's members, or its whole message, for one person. */
export async function show(
  ports: InteractPorts,
  { situation, view }: InChannel,
  click: Asking<"details" | "open">,
  fromPrivate = false,
): Promise<PrivateReply> {
  if (situation.incident !== click.incident) return privately(REFUSALS.ended);
  const { members, delivery } = view;
  const incident = summarize(click.incident, members, ports.catalogue);
  if (!incident) return privately(REFUSALS["not-in-channel"]);
  const shown = { fingerprint: situation.fingerprint, members, delivery };
  const offers = await offersFor(ports, shown);
  if (click.kind === "details") {
    const message = renderDetails(incident, memberRows(members, offers), click.from, ports.catalogue);
    return { message, placement: fromPrivate ? "replace" : "private" };
  }
  const message = renderIncident({
    incident,
    fleetSize: Math.max(await fleetSize(ports.table), incident.clusters.length),
    flapping: false,
    offers,
    waits: await waitsOn(ports, shown),
    ...holdsOn(view, delivery.told),
  });
  return { message, placement: "private" };
}

/** The channel goes by its id, which has to be the one in which the incident's message, or its roll-up, was posted. */
export async function answerClick(
  ports: InteractPorts,
  interaction: Interaction,
  click: Click,
): Promise<PrivateReply | undefined> {
  const { user, fromPrivate } = interaction;
  if (click.kind === "rolled-up") {
    const message = await rolledUpPage(ports, interaction.channel.id, click.from);
    return { message, placement: fromPrivate ? "replace" : "private" };
  }
  const { incident } = click;
  const fingerprint = await findIncident(ports.table, incident);
  const situation = fingerprint ? await readSituation(ports, fingerprint) : undefined;
  const rolledUp = situation && (await rolledUpIn(ports.table, situation, interaction.channel.id));
  const channel = rolledUp ?? interaction.channel.id;
  if (click.kind === "run") {
    const result = await approveAs(ports, { incident, offer: click.offer, channel, user: user.id });
    return privately(result.ok ? `Approved. ${howItGoes(incident, !rolledUp)}` : result.reason);
  }
  if (!situation) return privately(REFUSALS["unknown-incident"]);

  const view = channelView(situation, channel);
  const request = { incident, channel, user: nameOf(user) };
  // An incident's own message shows what was done. A reply or a private answer is never edited.
  const done = (words: string): PrivateReply | undefined => (rolledUp || fromPrivate ? privately(words) : undefined);
  switch (click.kind) {
    case "acknowledge": {
      const result = await acknowledge(ports, request);
      return result.ok ? done("Acknowledged.") : privately(REFUSALS[result.reason]);
    }
    case "snooze": {
      const until = click.length > 0 ? interaction.at + click.length : ports.now();
      const result = await snooze(ports, { ...request, until });
      if (!result.ok) return privately(REFUSALS[result.reason]);
      return click.length > 0 ? privately(whatIsSnoozed(view)) : done("The snooze has ended.");
    }
    case "details":
    case "open":
      return show(ports, { situation, view }, click, fromPrivate);
  }
}
