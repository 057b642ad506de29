// What one replay did about one incident, in words that can be set beside another's.

import { groupBy, sortedSet } from "../../../core/lists.ts";
import { type Hint, plain } from "../../../core/text/hint.ts";
import { sentence } from "../../../core/text/words.ts";
import { clockTime, iso } from "../../../core/time.ts";
import type { Incident } from "../../../incidents/incident.ts";
import { receiversOf } from "../../../notify/config/receivers.ts";
import { type PageEntry, sentTo } from "../../../notify/pages/journal.ts";
import { roleOf } from "../../../notify/sinks/index.ts";
import { ROLES } from "../../../notify/sinks/roles.ts";
import type { SlackEntry } from "../../../notify/sinks/slack/port.ts";
import { messageToText } from "../../../notify/sinks/slack/to-text.ts";
import { runbooksOf } from "../../../runbooks/decisions/runbook.ts";
import type { RunJson } from "../../../runbooks/run.ts";
import type { Config } from "../../../runtime/config/schema.ts";

/** What people saw, heard and had run. */
export interface Effects {
  slack: SlackEntry[];
  pages: PageEntry[];
  runs: RunJson[];
  digestOnly?: string[];
}

/** One that is left out does not apply, as when nothing was posted, and so is not compared. */
export type Aspects = Record<string, string | undefined>;

export const NONE = "none";
const listed = (names: string[]): string => sortedSet(names).join(", ") || NONE;
const tallied = (names: string[]): string =>
  listed([...groupBy(names, String)].map(([name, { length }]) => `${name} ×${length}`));

export const shownTime = (at: string): string => `${clockTime(Date.parse(at))} UTC`;

/** Cluster text cannot hold these: a notification escapes it. */
const mentionsIn = ({ text }: SlackEntry): string[] =>
  [...text.matchAll(/<[@!](?:subteam\^)?(\w+)>/g)].map(([, who]) => `@${who}`);

/** A run is listed once for each step that it took, and counts by its last. */
const finalRuns = (runs: readonly RunJson[]): RunJson[] => [...new Map(runs.map((run) => [run.id, run])).values()];

function clustersNamed({ clusters }: Incident, slack: SlackEntry[]): string | undefined {
  const words = new Set(slack.flatMap((entry) => messageToText(entry).split(/[\s,]+/)));
  return slack.length > 0 ? listed(clusters.filter((cluster) => words.has(cluster))) : undefined;
}

const hintAspects = ({ title, why, steps, avoid, link }: Hint): Aspects => ({
  title: plain(title),
  why: plain(why),
  steps: steps.map(({ text, command }) => sentence([plain(text), command ?? ""], ": ")).join(" · ") || NONE,
  avoid: avoid ? plain(avoid) : NONE,
  link: link ?? NONE,
});

/** Where the calls went, which a replay does not show, as it makes none. */
export function targetAspects({ pages, runs }: Effects, config: Config): Aspects {
  const pagers = receiversOf(config).filter(({ name }) => pages.some(({ pager }) => pager === name));
  const runbooks = runbooksOf(config).filter(({ name }) => runs.some(({ runbook }) => runbook === name));
  return Object.fromEntries([
    ...pagers.map(({ name, type, url = "", ...own }) => [
      `${ROLES[roleOf({ type })].noun} ${name}`,
      sentence([type, url, ...Object.entries(own).map(([key, value]) => `${key}=${JSON.stringify(value)}`)], " "),
    ]),
    ...runbooks.flatMap(({ name, action, mode, approvers: { users, groups } }) => [
      [`action of ${name}`, JSON.stringify(action)],
      [`approvers of ${name}`, mode === "approve" ? listed([...users, ...groups]) : undefined],
    ]),
  ]);
}

export function aspectsOf(incident: Incident, effects: Effects, config: Config): Aspects {
  const { slack, runs, digestOnly = [] } = effects;
  const pages = sentTo("pager", effects.pages);
  const calls = (entries: PageEntry[]): string => tallied(entries.map(({ pager, kind }) => `${pager} ${kind}`));
  const isElsewhere = digestOnly.length > 0 || effects.pages.length > pages.length;
  const { cause, severity, silenced, status, closedAt, hint } = incident;
  return {
    incident: cause,
    severity,
    silenced: silenced ? `yes (${silenced.reason})` : "no",
    // A cause that takes over its symptom's message only edits it.
    channels:
      slack.length > 0 || silenced || isElsewhere
        ? listed(slack.map(({ channel }) => channel))
        : "no message of its own",
    "first told": slack[0] && shownTime(slack[0].at),
    "clusters named": clustersNamed(incident, slack),
    mentions: listed(slack.flatMap(mentionsIn)),
    replies: String(slack.filter(({ kind }) => kind === "reply").length),
    pages: calls(pages),
    tickets: calls(sentTo("ticket", effects.pages)),
    "Teams cards": calls(sentTo("teams", effects.pages)),
    "only in the digest of": listed(digestOnly),
    "first paged": pages[0] && shownTime(pages[0].at),
    runs: tallied(finalRuns(runs).map(({ runbook, outcome }) => `${runbook} ${outcome}`)),
    ending: closedAt === undefined ? "still open" : `${status} at ${shownTime(iso(closedAt))}`,
    ...hintAspects(hint),
    ...targetAspects(effects, config),
  };
}

/** An incident that one of the replays does not have. */
export const ABSENT: Aspects = {
  incident: NONE,
  severity: NONE,
  silenced: "no",
  channels: NONE,
  mentions: NONE,
  replies: "0",
  pages: NONE,
  tickets: NONE,
  "Teams cards": NONE,
  "only in the digest of": NONE,
  runs: NONE,
};
