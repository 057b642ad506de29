import { alertsBeside, truncationWords } from "../../../../incidents/alerts.ts";
import type { Incident } from "../../../../incidents/incident.ts";
import { blockIfAny, bold, clip, code, type Inline, type SlackBlock, sizeOf, text } from "../blocks.ts";

/** They must leave room for the fix and the buttons. */
const WORDS_BUDGET = 900;

/** Whoever wrote the rule chose the address, so the link shows where it leads. */
export const runbookLink = (url: string): Inline => ({ type: "link", url, text: `Runbook on ${new URL(url).host}` });

export function alertBlocks(incident: Incident): SlackBlock[] {
  const alerts = alertsBeside(incident);
  const inWords = alerts
    .filter(({ summary, runbook }) => summary ?? runbook)
    .map(({ name, summary, runbook }) => [
      code(name),
      ...(summary ? [text(`: ${clip(summary, 150)}`)] : []),
      ...(runbook ? [text(" · "), runbookLink(runbook)] : []),
    ]);
  while (sizeOf(inWords) > WORDS_BUDGET) inWords.pop();
  const names = alerts.map(({ name }) => name).join(", ");
  return blockIfAny(names && [bold("Alerts: "), clip(names, 350)], ...inWords, truncationWords(incident));
}
