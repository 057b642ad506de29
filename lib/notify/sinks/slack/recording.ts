import { iso } from "../../../core/time.ts";
import type { Destination, MessageRef, Slack, SlackEntry, SlackMessage } from "./port.ts";

export type Journal = ReturnType<typeof createJournal>;

/** A log of accepted calls. Edits and replies give a channel's id; it lists them under the name of the first post. */
export function createJournal(now: () => number) {
  const entries: SlackEntry[] = [];
  const names = new Map<string, string>();

  const entry = (
    kind: SlackEntry["kind"],
    ref: MessageRef,
    { text, blocks }: SlackMessage,
    incident: string,
  ): SlackEntry => ({
    at: iso(now()),
    kind,
    channel: names.get(ref.channel) ?? ref.channel,
    incident,
    ts: ref.ts,
    text,
    blocks,
  });

  return {
    posted({ channel, thread, broadcast = false }: Destination, ref: MessageRef, said: SlackMessage, incident: string) {
      if (!names.has(ref.channel) && channel !== ref.channel) names.set(ref.channel, channel);
      entries.push({ ...entry(thread ? "reply" : "post", ref, said, incident), ...(thread && { thread, broadcast }) });
    },
    edited: (ref: MessageRef, said: SlackMessage, incident: string) => entries.push(entry("edit", ref, said, incident)),
    entries: () => [...entries],
    /** The id that Slack gave for a channel's name. */
    idOf: (name: string) => [...names].find(([, known]) => known === name)?.[0],
  };
}

/** The same Slack, with a log of the calls that it accepted. */
export function recording(slack: Slack, now: () => number): { slack: Slack; entries(): SlackEntry[] } {
  const { posted, edited, entries } = createJournal(now);
  const post: Slack["post"] = async (to, message, tag) => {
    const result = await slack.post(to, message, tag);
    if (result.ok) posted(to, result.value, message, tag.incident);
    return result;
  };
  const edit: Slack["edit"] = async (ref, message, tag) => {
    const result = await slack.edit(ref, message, tag);
    if (result.ok) edited(ref, message, tag.incident);
    return result;
  };
  return { entries, slack: { ...slack, post, edit } };
}
