import { counted } from "../../../core/text/words.ts";
import { minuteOf } from "../../../core/time.ts";
import { SENT_HEADINGS, sentTo } from "../../../notify/pages/journal.ts";
import type { Comparison } from "./changes.ts";
import { comparisonHtml } from "./comparison.ts";
import { type FunnelInput, funnelHtml } from "./funnel.ts";
import { mapHtml } from "./map.ts";
import { type Html, html, wholePage } from "./markup.ts";
import { messagesHtml, sentHtml } from "./messages.ts";
import { STYLE } from "./style.ts";
import { digestOnlyHtml, timelineHtml } from "./timeline.ts";

export interface ReplayReport extends FunnelInput {
  /** Every cluster's name, in order. */
  fleet: string[];
  /** What was found and heard, in a sentence or two. */
  summary: string;
  against?: Comparison;
  /** The parts of the input that the page says nothing of, a phrase for each. */
  notLookedAt?: string[];
}

type PageSection = [name: string, heading: string, body: Html | false | undefined];

const RECEIVERS = { pager: "Pages", ticket: "Tickets", teams: "Teams" };

function verdictOf(
  { input: { events, objects }, replay: { incidents, slack }, notLookedAt }: ReplayReport,
  clusters: number,
): string {
  if (clusters === 0) return "There was nothing to replay.";
  if (incidents.length === 0)
    return `Nothing to tell in ${notLookedAt?.length ? "what was read of " : ""}${counted(clusters, "cluster")}.`;
  const noun = objects === 0 ? "event" : "report";
  const posts = slack.filter(({ kind }) => kind === "post").length;
  return `${counted(events + objects, noun)} from ${counted(clusters, "cluster")} became ${counted(posts, "message")}.`;
}

/** A replay as one page that needs nothing else. */
export function reportHtml(report: ReplayReport): string {
  const { input, fleet, replay, against, notLookedAt = [] } = report;
  const { incidents, slack, pages, from, to } = replay;
  const candidates: PageSection[] = [
    ["Changes", "With the other config", against && comparisonHtml(against)],
    ["Timeline", "Incidents, worst first", incidents.length > 0 && timelineHtml(replay)],
    ["Digest", "What goes only to a daily digest", digestOnlyHtml(replay)],
    ["Funnel", "From events to messages", input.events + input.objects > 0 && funnelHtml(report)],
    ["Map", "Causes by cluster", incidents.length > 0 && mapHtml(incidents, fleet)],
    ["Messages", "What Slack would have shown", slack.length > 0 && messagesHtml(slack)],
    ...SENT_HEADINGS.map(([role, heading]): PageSection => [RECEIVERS[role], heading, sentHtml(sentTo(role, pages))]),
  ];
  const sections = candidates.filter(([, , body]) => body);
  const links = sections.map(([name]) => html`<a href="#${name.toLowerCase()}">${name}</a>`);
  const main = html`<p class="verdict">${verdictOf(report, fleet.length)}</p>
<p>${report.summary}</p>
${notLookedAt.length > 0 && html`<p>Not looked at:</p><ul>${notLookedAt.map((phrase) => html`<li>${phrase}</li>`)}</ul>`}
${fleet.length > 0 && html`<p class="note">Played from ${minuteOf(from)} to ${minuteOf(to)}. All times are UTC.</p>`}
${sections.map(([name, heading, body]) => html`<section id="${name.toLowerCase()}"><h2>${heading}</h2>${body}</section>\n`)}`;
  return wholePage("fleet-triage replay", STYLE, main, links);
}
