import { digest } from "../../core/digest.ts";
import { counted } from "../../core/text/words.ts";
import { describeMatch } from "../../diagnosis/match/match.ts";
import { afterSilence, placeSilence } from "../../notify/coverage.ts";
import { channelsOf, sameChannel } from "../../notify/policy/routes.ts";
import type { Silence } from "../../notify/policy/silence.ts";
import { silencesOf } from "../../notify/policy/silences.ts";
import { endSilence, listSilences } from "../../notify/silences.ts";
import { forSlack, type Listing } from "../../notify/sinks/slack/answers.ts";
import type { RichText } from "../../notify/sinks/slack/blocks.ts";
import { bold, clip, code, date, notification, smallPrint, textBlock } from "../../notify/sinks/slack/blocks.ts";
import type { PrivateReply } from "../../notify/sinks/slack/response-url.ts";
import { acknowledgeAs, approveByCode, offerListing, offersOn, snoozeAs } from "./act.ts";
import { askWhy } from "./ask-why.ts";
import { privately, show } from "./clicks.ts";
import { type Interaction, nameOf, type SlashCommand } from "./interaction.ts";
import { namedIncident } from "./named-incident.ts";
import type { InteractPorts } from "./ports.ts";
import { readStatus, statusListing } from "./status.ts";
import { whyListing } from "./why/render.ts";

/** About as many chains as one message holds. */
const MOST_CLUSTERS = 6;
const MOST_NOTES = 6;

/** The config's name for the channel that a command was typed in, if it has one. */
async function configured(
  { config, directory }: InteractPorts,
  { id, name }: Interaction["channel"],
): Promise<string | undefined> {
  const channels = channelsOf(config);
  if (channels.includes(id) || id.startsWith("D")) return channels.find((channel) => channel === id);
  // Slack may withhold a private channel's name, and gives it only where the bot is a member.
  const known = name && name !== "privategroup" ? name : await directory.channelName(id).catch(() => undefined);
  return channels.find((channel) => known !== undefined && sameChannel(channel, known));
}

const silenceRows = ({ match, from = 0, until, reason, owner, id }: Silence, now: number): RichText[] => [
  [code(clip(describeMatch(match), 400)), from > now && [" from ", date(from)], " until ", date(until)],
  [`${clip(reason, 300)} · ${owner ? `${clip(owner, 60)} · ` : ""}id `, code(id)],
];

/** The whole channel hears of a change in what it will be told. */
function announce(words: string, notes: string[], silence: Silence, now: number): PrivateReply {
  const said = notes.slice(0, MOST_NOTES).map((note) => clip(note, 500));
  const blocks = [textBlock(bold(words), ...said, ...silenceRows(silence, now))];
  return { message: { text: notification(words), blocks }, placement: "channel" };
}

async function silencesIn(ports: InteractPorts, channel: string): Promise<Listing> {
  const silences = silencesOf(ports.config, await listSilences(ports), channel);
  const title =
    silences.length > 0 ? `${counted(silences.length, "silence")} in this channel` : "Nothing is silenced here.";
  return {
    title,
    head: [textBlock(bold(title))],
    items: silences.map((silence) => textBlock(...silenceRows(silence, ports.now()))),
    foot: (leftOut) => (leftOut > 0 ? [smallPrint(`And ${leftOut} more, which triage silences lists.`)] : []),
  };
}

export async function answerCommand(
  ports: InteractPorts,
  interaction: Interaction,
  command: SlashCommand,
): Promise<PrivateReply> {
  const channel = await configured(ports, interaction.channel);
  if (!channel) return privately("No alerts are routed here. Use /triage in a channel that gets them.");
  const user = clip(nameOf(interaction.user), 60);
  const listed = (listing: Listing): PrivateReply => ({ message: forSlack(listing), placement: "private" });
  const named = (name: string): ReturnType<typeof namedIncident> => namedIncident(ports, name, channel);
  switch (command.kind) {
    case "status":
      return listed(statusListing(await readStatus(ports, channel)));
    case "why":
      return listed(whyListing(await askWhy(ports, { ...command, channel, atMost: MOST_CLUSTERS })));
    case "ack":
      return listed(await acknowledgeAs(ports, await named(command.name), user));
    case "snooze-named":
      return listed(await snoozeAs(ports, await named(command.name), user, command.length));
    case "approve": {
      const target = await named(command.name);
      if (command.code) return listed(await approveByCode(ports, target, command.code, { user: interaction.user.id }));
      const offers = await offersOn(ports, target);
      return listed(offerListing(ports, target, offers, `/triage approve ${target.situation.incident}`));
    }
    case "show":
    case "show-details": {
      const target = await named(command.name);
      const { incident } = target.situation;
      const click = command.kind === "show" ? ({ kind: "open" } as const) : ({ kind: "details", from: 0 } as const);
      return show(ports, target, { ...click, incident });
    }
    case "silences":
      return listed(await silencesIn(ports, channel));
    case "silence": {
      const { match, reason, length } = command;
      // A silence's id comes from the token, so a request that is delivered twice makes one.
      const once = { ...ports, token: () => digest(interaction.trigger) };
      const wanted = { match, reason, channel, owner: user, until: interaction.at + length };
      const { silence, covers, notes } = await placeSilence(once, wanted);
      const where = ports.config.pagers.length > 0 ? "for this channel and its pagers" : "here only";
      const did = covers.incidents > 0 ? "silenced this" : "set a silence that covers nothing yet";
      return announce(`🔕 ${user} ${did}, ${where}:`, notes, silence, ports.now());
    }
    case "end-silence": {
      const ended = await endSilence(ports, command.id, channel);
      return announce(`🔔 ${user} ended this silence:`, [await afterSilence(ports, ended)], ended, ports.now());
    }
  }
}
