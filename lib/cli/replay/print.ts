import { maxOf } from "../../core/lists.ts";
import { counted, number } from "../../core/text/words.ts";
import { clockTime } from "../../core/time.ts";
import { type PageEntry, pagesInWords, ringsIn, SENT_HEADINGS, sentTo } from "../../notify/pages/journal.ts";
import type { SlackEntry } from "../../notify/sinks/slack/port.ts";
import { messageToText } from "../../notify/sinks/slack/to-text.ts";
import { summaryOf } from "../../notify/sinks/summary.ts";
import type { Replay } from "../../runtime/simulation/offline.ts";
import type { Recording } from "../../runtime/simulation/recording/recorder.ts";
import type { InputCounts } from "../shared/evidence.ts";
import { messageLines, paragraph } from "../shared/layout.ts";
import { runTable } from "../shared/print-runs.ts";
import { incidentCounts, whatWasRead } from "../shared/tally.ts";
import { colors, oneLine } from "../shared/terminal.ts";

function entryLines(entry: SlackEntry, titles: Map<string, string>): string[] {
  const { at, kind, channel, broadcast, thread, ts } = entry;
  const when = `${clockTime(Date.parse(at))}  ${oneLine(channel)}`;
  const body = messageToText(entry).split("\n");
  if (kind === "edit") return [colors.dim(`${when}  silent edit: ${body[0]}`)];
  if (kind === "post") titles.set(ts, body[0] ?? "");
  const reply = `reply${broadcast ? ", also sent to the channel," : ""} to: ${titles.get(thread ?? "") ?? entry.incident}`;
  return [`${colors.bold(when)}  ${kind === "post" ? "post" : reply}`, ...messageLines("  ", body)];
}

function heard(slack: SlackEntry[]): string {
  if (slack.length === 0) return "Slack would have heard nothing";
  const count = (kind: SlackEntry["kind"]): number => slack.filter((entry) => entry.kind === kind).length;
  const replies = count("reply") === 1 ? "1 reply" : `${number(count("reply"))} replies`;
  return `Slack would have had ${counted(count("post"), "post")}, ${replies} and ${counted(count("edit"), "silent edit")}`;
}

function sentElsewhere(pages: PageEntry[]): string {
  const count = (kind: PageEntry["kind"]): number => pages.filter((entry) => entry.kind === kind).length;
  return [
    sentTo("pager", pages).length > 0 ? ` Pagers would have rung ${counted(ringsIn(pages).length, "time")}.` : "",
    count("file") > 0 ? ` ${counted(count("file"), "ticket")} would have been filed.` : "",
    count("card") > 0 ? ` Teams would have had ${counted(count("card"), "card")}.` : "",
  ].join("");
}

function digestLines({ incidents, digestOnly }: Pick<Replay, "incidents" | "digestOnly">): string[] {
  const lines = incidents.flatMap((incident) =>
    (digestOnly?.get(incident.id) ?? []).flatMap((channel) =>
      paragraph("", oneLine(`${channel}: ${summaryOf(incident)}`)),
    ),
  );
  return lines.length > 0 ? [colors.bold("What goes only to a daily digest"), ...lines, ""] : [];
}

const pageLines = (pages: PageEntry[]): string[] =>
  pagesInWords(pages).flatMap(({ at, pager, what, about }) =>
    paragraph("", `${clockTime(Date.parse(at))}  ${pager} ${what}: ${oneLine(about)}`),
  );

export const outcome = ({ incidents, slack, pages }: Pick<Replay, "incidents" | "slack" | "pages">): string =>
  `${incidentCounts(incidents)}. ${heard(slack)}.${sentElsewhere(pages)}`;

/** What `triage replay` prints for a person. */
export function timeline(
  { slack, incidents, pages, digestOnly, runs }: Replay,
  input: InputCounts,
  { lastObserved }: Recording,
  withEdits = false,
): string[] {
  const shown = slack.filter(({ kind }) => withEdits || kind !== "edit");
  const newest = maxOf([...lastObserved.values()], (time) => time);
  const titles = new Map<string, string>();
  return [
    ...shown.flatMap((entry, index) => {
      const amongEdits = entry.kind === "edit" && shown[index + 1]?.kind === "edit";
      return [...entryLines(entry, titles), ...(amongEdits ? [] : [""])];
    }),
    ...SENT_HEADINGS.flatMap(([role, heading]) => {
      const lines = pageLines(sentTo(role, pages));
      return lines.length > 0 ? [colors.bold(heading), ...lines, ""] : [];
    }),
    ...digestLines({ incidents, digestOnly }),
    ...(runs.length > 0 ? [colors.bold("What runbooks would have done"), ...runTable(runs), ""] : []),
    ...paragraph("", whatWasRead(input, [...lastObserved.keys()], newest)),
    ...paragraph("", colors.bold(outcome({ incidents, slack, pages }))),
    ...(shown.length < slack.length ? [colors.dim("Add --edits to see the silent edits.")] : []),
  ];
}
