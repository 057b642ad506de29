import { cleanText } from "../../../../core/text/clean.ts";
import { capitalised, counted, number, sentence } from "../../../../core/text/words.ts";
import { ANY_ALERT } from "../../../../diagnosis/alerts/known.ts";
import { affectedWords } from "../../../../incidents/affected-words.ts";
import { type Incident, workloadsNow } from "../../../../incidents/incident.ts";
import type { IncidentNotice } from "../../../notice.ts";
import type { RichText } from "../blocks.ts";
import {
  blockIfAny,
  bold,
  clip,
  date,
  type Inline,
  joined,
  MESSAGE_BUDGET,
  notification,
  phrase,
  type SlackBlock,
  sizeOf,
  smallPrint,
  text,
  textBlock,
  wordsOf,
} from "../blocks.ts";
import { controlsOf } from "../controls.ts";
import type { SlackMessage } from "../port.ts";
import { boldTitle, clusterNames, FLAPPING, markOf, NO_PROOF, reach, titleWords, workloadNames } from "../wording.ts";
import { alertBlocks, runbookLink } from "./alerts.ts";
import { waitBlocks } from "./runbook-waits.ts";
import { stepBlocks } from "./steps.ts";

export function renderIncident(notice: IncidentNotice): SlackMessage {
  return notice.incident.status === "open" ? openMessage(notice) : closedMessage(notice);
}

function openMessage(notice: IncidentNotice): SlackMessage {
  const { incident } = notice;
  const { hint } = incident;
  const where = reach(notice);
  const head = textBlock(
    [`${markOf("open", incident.severity)} `, boldTitle(hint.title), ` · ${incident.severity}`],
    workloadNames(workloadsNow(incident)),
    where && bold(where),
    affectedWords(incident, 5),
    joined([tally(incident), readiness(incident)], " · "),
    notice.flapping && [bold("Flapping: "), FLAPPING],
    alsoExplains(incident),
    incident.change && [bold("Changed: "), phrase(incident.change.words, 500)],
    ...insights(notice),
  );
  const message = {
    text: summary(capitalised(incident.severity), notice),
    blocks: [head, textBlock([bold("Why: "), phrase(hint.why, 600)]), ...alertBlocks(incident)],
  };
  const foot = [...standing(notice), ...waitBlocks(notice.waits), controlsOf(notice)];
  const room = (): number => MESSAGE_BUDGET - sizeOf(message) - sizeOf(foot);

  const warning = advice(incident);
  message.blocks.push(...stepBlocks(incident, room() - sizeOf(warning)));
  for (const block of [...warning, ...evidence(incident)]) if (sizeOf(block) < room()) message.blocks.push(block);
  message.blocks.push(...foot);
  return message;
}

/** They must leave room for the fix and the buttons. */
const INSIGHTS_BUDGET = 1800;

function insights(notice: IncidentNotice): Inline[][] {
  const rows = (notice.insights ?? []).map((insight) => [text("🔎 "), ...phrase(insight, 350)]);
  while (sizeOf(rows) > INSIGHTS_BUDGET) rows.pop();
  return rows;
}

/** What people have said about it, just above the buttons that they said it with. */
function standing({ acknowledged, snoozed, silenced }: IncidentNotice): SlackBlock[] {
  return blockIfAny(
    acknowledged && ["👀 ", bold("Acknowledged"), ` by ${clip(acknowledged.by, 60)}, `, date(acknowledged.at)],
    snoozed && ["🔕 ", bold("Snoozed"), ` by ${clip(snoozed.by, 60)} until `, date(snoozed.until)],
    silenced && [
      "🔕 ",
      bold("Silenced"),
      `${silenced.by ? ` by ${clip(silenced.by, 60)}` : ""} until `,
      date(silenced.until),
      `: ${clip(silenced.reason, 150)}`,
    ],
  );
}

function closedMessage(notice: IncidentNotice): SlackMessage {
  const { incident } = notice;
  const word = capitalised(incident.status);
  const where = reach(notice);
  const end = incident.status === "resolved" ? (incident.closedAt ?? incident.lastSeen) : incident.lastSeen;
  const { status, severity, hint, occurrences, firstSeen } = incident;
  const block = textBlock(
    [`${markOf(status, severity)} `, bold(`${word}: `), phrase(hint.title, 300), ` · was ${severity}`],
    joined([workloadNames(incident.workloads), where && `was in ${where}`], " · "),
    affectedWords(incident, 5),
    [occurrences > 0 ? `${counted(occurrences, "time")} from ` : "From ", date(firstSeen), " to ", date(end)],
    status === "quiet" && NO_PROOF,
    notice.flapping && [bold("Flapping: "), FLAPPING],
  );
  return { text: summary(word, notice), blocks: [block] };
}

/** All that a lock screen shows: how bad, what, and where. */
function summary(word: string, notice: IncidentNotice): string {
  const workloads = workloadsNow(notice.incident);
  const state = notice.flapping ? `${word}, flapping` : word;
  return notification(
    sentence([
      `${state}: ${titleWords(notice.incident.hint.title)}`,
      reach(notice),
      wordsOf(workloadNames(workloads, workloads.length, 1)),
      affectedWords(notice.incident),
    ]),
  );
}

function tally({ occurrences, firstSeen }: Incident): RichText {
  return [occurrences > 0 ? `${counted(occurrences, "time")} since ` : "Since ", date(firstSeen)];
}

/** The replicas are the example's alone, so say whose they are when there is a choice. */
function readiness({ example, activeClusters, workloads }: Incident): RichText {
  if (!example.replicas) return [];
  const whose = sentence(
    [
      workloads.length > 1 ? clip(example.workload?.name ?? "", 60) : "",
      activeClusters.length > 1 ? clusterNames([example.cluster]) : "",
    ],
    " in ",
  );
  const { ready, desired } = example.replicas;
  return `${number(ready)} of ${number(desired)} ready${whose && ` (${whose})`}`;
}

function alsoExplains({ symptoms }: Incident): RichText {
  const labels = [...new Set(symptoms.flatMap(({ id, label }) => (id === ANY_ALERT ? [] : label)))];
  return labels.length > 0 ? `Also explains: ${clip(labels.join("; "), 300)}` : [];
}

function advice({ hint: { avoid, link }, example }: Incident): SlackBlock[] {
  const url = link && URL.canParse(link) ? new URL(link).href : "";
  const page: RichText = /^https?:.{1,1000}$/.test(url) && { type: "link", url, text: "Your team's page on this" };
  return blockIfAny(
    avoid?.length ? [bold("Avoid: "), phrase(avoid, 400)] : [],
    url === example.alert?.runbook ? runbookLink(url) : page,
  );
}

function evidence({ example }: Incident): SlackBlock[] {
  const said = example.details.terminationMessage ?? example.message;
  const words = cleanText(said.trim().replace(/\s+/g, " "), 220);
  return words ? [smallPrint(`${clusterNames([example.cluster]) || "The cluster"} says: ${words}`)] : [];
}
