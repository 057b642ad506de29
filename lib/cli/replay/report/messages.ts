import { digest } from "../../../core/digest.ts";
import { groupBy } from "../../../core/lists.ts";
import { counted } from "../../../core/text/words.ts";
import { minuteOf } from "../../../core/time.ts";
import type { PageEntry } from "../../../notify/pages/journal.ts";
import { pagesInWords } from "../../../notify/pages/journal.ts";
import type { SlackEntry } from "../../../notify/sinks/slack/port.ts";
import { messageToHtml } from "../../../notify/sinks/slack/to-html.ts";
import { type Html, html } from "./markup.ts";

/** The same for a post and its edits. */
export const anchorOf = ({ channel, ts }: SlackEntry): string => `m${digest(`${channel} ${ts}`)}`;

function bubble(entry: SlackEntry, note: string): Html {
  return html`<header><span class="avatar" aria-hidden="true">ft</span><b>fleet-triage</b><span class="app">APP</span>
<time datetime="${entry.at}">${minuteOf(Date.parse(entry.at))}</time><span>${note}</span></header>
<div class="blocks">${{ markup: messageToHtml(entry) }}</div>`;
}

function drawer(label: string, entries: SlackEntry[]): Html | undefined {
  if (entries.length === 0) return undefined;
  const noteOn = ({ broadcast }: SlackEntry): string => (broadcast ? "also sent to the channel" : "");
  const articles = entries.map((entry) => html`<article>${bubble(entry, noteOn(entry))}</article>`);
  return html`<details><summary>${label}</summary>${articles}</details>`;
}

/** Posts or replies, each with its last wording and the incident that it is now about. */
function asTheyRead(entries: SlackEntry[], wanted: SlackEntry["kind"]): SlackEntry[] {
  return [...groupBy(entries, anchorOf).values()].flatMap((wordings) => {
    const [first, last] = [wordings[0], wordings.at(-1)];
    if (first?.kind !== wanted || !last) return [];
    return { ...first, incident: last.incident, text: last.text, blocks: last.blocks };
  });
}

/** Each incident's newest message in each channel. A message that was rewritten for its cause is the cause's. */
export function messagesByIncident(slack: SlackEntry[]): Map<string, SlackEntry[]> {
  const newest = new Map(asTheyRead(slack, "post").map((post) => [`${post.incident} ${post.channel}`, post]));
  return groupBy(newest.values(), ({ incident }) => incident);
}

function thread(post: SlackEntry, wordings: SlackEntry[], replies: SlackEntry[]): Html {
  const edits = wordings.length - 1;
  return html`<article id="${anchorOf(post)}">${bubble(post, edits > 0 ? "edited" : "")}
${drawer(replies.length === 1 ? "1 reply" : `${replies.length} replies`, replies)}
${edits > 0 && drawer(`As first posted, before ${counted(edits, "silent edit")}`, wordings.slice(0, 1))}</article>`;
}

/** Each channel's messages as they read at the end, with their threads and their first wording. */
export function messagesHtml(slack: SlackEntry[]): Html {
  const channels = [...groupBy(slack, ({ channel }) => channel)].map(([channel, entries]) => {
    const wordings = groupBy(entries, ({ ts }) => ts);
    const replies = groupBy(asTheyRead(entries, "reply"), ({ thread = "" }) => thread);
    const posts = asTheyRead(entries, "post");
    return html`<section class="channel"><h3>${channel} <i>${counted(posts.length, "message")}</i></h3>
${posts.map((post) => thread(post, wordings.get(post.ts) ?? [], replies.get(post.ts) ?? []))}</section>`;
  });
  return html`${channels}`;
}

/** Every call to a pager, a ticket tracker or a Teams channel, oldest first. */
export function sentHtml(entries: PageEntry[]): Html | false {
  const lines = pagesInWords(entries).map(
    ({ at, pager, what, about }) =>
      html`<p><time datetime="${at}">${minuteOf(Date.parse(at))}</time> <b>${pager} ${what}:</b> ${about}</p>\n`,
  );
  return lines.length > 0 && html`${lines}`;
}
