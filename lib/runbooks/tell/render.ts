import { sortedSet } from "../../core/lists.ts";
import { andMore, capitalised, counted } from "../../core/text/words.ts";
import { UNNAMED_CLUSTER } from "../../intake/observation.ts";
import type { RichText } from "../../notify/sinks/slack/blocks.ts";
import {
  bold,
  clip,
  code,
  joined,
  MESSAGE_BUDGET,
  notification,
  type SlackBlock,
  sizeOf,
  smallPrint,
  textBlock,
  wordsOf,
} from "../../notify/sinks/slack/blocks.ts";
import type { SlackMessage } from "../../notify/sinks/slack/port.ts";
import { approverMarkup } from "../../notify/sinks/slack/render/runbook-waits.ts";
import { isAlarming, type RunReport } from "../decisions/reports.ts";
import { retryAfter } from "../decisions/retries.ts";
import { type Run, type RunOutcome, targetName } from "../run.ts";
import { RUN_REASONS } from "./reasons.ts";

const MOST_NAMED = 5;
/** Leaves room for the last two lines. */
const BUDGET = MESSAGE_BUDGET - 400;

const LEADS: Partial<Record<RunOutcome, [mark: string, words: string]>> = {
  "dry-run": ["📝", "Dry run"],
  "awaiting-approval": ["✋", "Needs a new approval"],
  refused: ["✋", "Not run"],
  started: ["🔧", "Started"],
  fixed: ["👍", "Fixed"],
  "no-effect": ["🛑", "Did not help"],
  failed: ["🛑", "Failed"],
};

function whatHappened({ outcome, reason, action, runs }: RunReport): string {
  const why = RUN_REASONS[reason];
  if (reason === "would-start") return `It would ${action}. Nothing was changed.`;
  if (outcome === "dry-run") return `It would ${action}, but a guard would refuse (${reason}): ${why}.`;
  if (outcome === "refused") return `Refused (${reason}): ${why}.`;
  return `${outcome === "started" || runs[0]?.aim ? `Action: ${action}. ` : ""}${capitalised(why)}.`;
}

/** A run with an aim is about its whole workload, unless its pod is what needs a person. */
const place = ({ cluster, object, aim, workload, reason }: Run): RichText => [
  code(clip((aim && reason !== "pod-blocks" && workload) || targetName(object), 130)),
  cluster === UNNAMED_CLUSTER ? "" : ` in ${clip(cluster, 60)}`,
];

function approvers(reports: RunReport[]): object[] {
  const started = reports.flatMap(({ outcome, runs }) => (outcome === "started" ? runs : []));
  const names = sortedSet(started.flatMap(({ approvedBy }) => approvedBy ?? []))
    .slice(0, MOST_NAMED)
    .map(approverMarkup)
    .join(", ");
  return names ? [{ type: "section", text: { type: "mrkdwn", text: `Approved by ${names}`, verbatim: true } }] : [];
}

/** What `resume` would do for these runs, which is not the same for all. */
function whatNext(report: RunReport): RichText {
  const { runbook, reason, runs } = report;
  const resume = code(`triage runbooks resume ${runbook}`);
  const all = (after: string): boolean => runs.every((run) => run.reason === reason && retryAfter(run) === after);
  if (!isAlarming(report)) {
    return all("wait")
      ? ["Nothing was changed, so it gets another turn later if the fault lasts. To give it one now: ", resume]
      : [];
  }
  if (reason === "runbook-changed") return "Check what became of it by hand.";
  const stopped = "It starts nothing more in this incident.";
  if (all("resume")) return [`${stopped} To try again: `, resume];
  const these = runs.length === 1 ? "this target, which needs" : "these targets, which need";
  return [`${stopped} It will not act again on ${these} a person. To let it go on with any others: `, resume];
}

function blockOf(report: RunReport): SlackBlock {
  const { outcome, runbook, runs } = report;
  const [mark, lead] = LEADS[outcome] ?? ["🔧", outcome];
  const detail = runs.find((run) => run.outcome === outcome && run.reason === report.reason && run.detail)?.detail;
  return textBlock(
    [`${mark} `, bold(`${lead}: `), "runbook ", code(runbook)],
    [joined(runs.slice(0, MOST_NAMED).map(place), ", "), andMore(runs.length - MOST_NAMED)],
    whatHappened(report),
    detail && code(clip(detail, 300)),
    whatNext(report),
  );
}

function headline({ outcome, runbook, runs }: RunReport): string {
  const [only] = runs;
  const where = only && runs.length === 1 ? wordsOf(place(only)) : counted(runs.length, "target");
  return `${LEADS[outcome]?.[1] ?? outcome}: runbook ${runbook} on ${where}`;
}

/** One thread reply for all that has become of an incident's runs since the last. */
export function renderRuns(reports: RunReport[]): SlackMessage {
  const worstFirst = reports.toSorted((a, b) => Number(isAlarming(b)) - Number(isAlarming(a)));
  let kept = worstFirst;
  while (kept.length > 1 && sizeOf(kept.map(blockOf)) > BUDGET) kept = kept.slice(0, -1);
  const more = kept.length < reports.length ? [smallPrint("There is more, which triage runs lists.")] : [];
  return {
    text: notification(worstFirst.map(headline).join(" · ")),
    blocks: [...reports.filter((report) => kept.includes(report)).map(blockOf), ...approvers(reports), ...more],
  };
}
