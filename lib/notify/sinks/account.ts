// An incident in plain words, for the sinks that show all of it. Each marks these up in its own way.

import { cleanText } from "../../core/text/clean.ts";
import { plain } from "../../core/text/hint.ts";
import { andMore, capitalised, counted, sentence } from "../../core/text/words.ts";
import { minuteOf } from "../../core/time.ts";
import { affectedWords } from "../../incidents/affected-words.ts";
import { type Incident, workloadsNow } from "../../incidents/incident.ts";
import { incidentJson } from "../../incidents/incident-json.ts";
import { UNNAMED_CLUSTER } from "../../intake/observation.ts";
import type { SinkEvent } from "../policy/page-events.ts";
import type { PageCall } from "./pager.ts";
import { age } from "./slack/render/nudges.ts";
import { canShow } from "./slack/render/steps.ts";
import { NO_PROOF } from "./slack/wording.ts";

/** All of it is text, never markup. */
export interface Passage {
  label?: string;
  text: string;
  /** Shown exactly as it is. */
  command?: string;
  link?: string;
}

export const titleOf = (incident: Incident): string => cleanText(incidentJson(incident).hint.title, 240);

function named(names: string[], noun: string, atMost: number): string {
  const few = names.slice(0, atMost).map((name) => cleanText(name, 100));
  return names.length > 0
    ? `${counted(names.length, noun)}: ${few.join(", ")}${andMore(names.length - few.length)}`
    : "";
}

export function reachOf(incident: Incident, mostNames: number): Passage[] {
  const isOpen = incident.status === "open";
  const clusters = (isOpen ? incident.activeClusters : incident.clusters).filter((name) => name !== UNNAMED_CLUSTER);
  return [
    { label: isOpen ? "In" : "Was in", text: named(clusters, "cluster", mostNames) },
    {
      label: isOpen ? "Affects" : "Affected",
      text: sentence([named(workloadsNow(incident), "workload", mostNames), cleanText(affectedWords(incident), 400)]),
    },
  ].filter(({ text }) => text);
}

function stepsOf(incident: Incident): Passage[] {
  const { status, example } = incident;
  if (status === "resolved") return [];
  if (status === "quiet") return [{ label: "Quiet", text: NO_PROOF }];
  if (!example.active) return [{ label: "Nothing to run", text: "it has stopped failing, and closes if that holds." }];
  const where = example.cluster === UNNAMED_CLUSTER ? "" : ` (${cleanText(example.cluster, 60)})`;
  return incidentJson(incident).hint.steps.map(({ role, text, command }) => {
    const step = { label: capitalised(role) + (command ? where : ""), text: cleanText(text, 700) };
    return command && !canShow(command) ? withoutCommand(step) : { ...step, command };
  });
}

export const withoutCommand = ({ label, text }: Passage): Passage => ({
  label,
  text: `${text} (The command does not fit here.)`,
});

/** The cause, the reach and what to run. It has no count of Events, which would be out of date at once. */
export function accountOf(incident: Incident, mostNames: number): Passage[] {
  const { hint, example, severity, cause, id } = incidentJson(incident);
  return [
    { label: "Why", text: cleanText(hint.why, 700) },
    { text: incident.change ? cleanText(plain(incident.change.words), 700) : "" },
    ...reachOf(incident, mostNames),
    ...stepsOf(incident),
    { label: "Avoid", text: cleanText(hint.avoid ?? "", 400) },
    { label: "The cluster said", text: cleanText(example.message, 500) },
    { text: /^https?:\S{1,1000}$/.test(hint.link ?? "") ? "Your team's page on this" : "", link: hint.link },
    { text: sentence([capitalised(severity), cause, `opened ${minuteOf(incident.openedAt)} UTC`, `incident ${id}`]) },
  ].filter(({ text }) => text);
}

type Headline = Required<Pick<Passage, "label" | "text">>;

/** What has happened, in a word or two and then a sentence. */
export function newsOf({ event, incident }: Pick<PageCall, "event" | "incident">): Headline {
  const severity = incident?.severity ?? "worse";
  const ended = incident?.closedAt === undefined ? "" : age(incident.closedAt - incident.openedAt);
  const news: Partial<Record<SinkEvent, Headline>> = {
    reopened: { label: "Back again", text: "The fault has returned." },
    spread: { label: "Worse", text: "It has spread or grown." },
    escalated: { label: `Now ${severity}`, text: "Its severity has risen." },
    "cause-found": { label: "Cause found", text: "What was reported before is a symptom of this." },
    resolved: { label: "Resolved", text: ended && `It ended ${ended} after it opened.` },
    expired: { label: "Quiet", text: NO_PROOF },
    folded: { label: "A symptom", text: "It is now part of another incident, which may still be open." },
    withdrawn: { label: "No longer followed", text: "The config no longer sends it here. It may still be failing." },
  };
  return news[event] ?? { label: capitalised(severity), text: "" };
}
