import { maskCredentials } from "../../../../core/text/mask.ts";
import { capitalised, counted, number, sentence } from "../../../../core/text/words.ts";
import { type Incident, workloadsNow } from "../../../../incidents/incident.ts";
import type { UnknownWarning } from "../../../../incidents/noise.ts";
import type { DigestNotice } from "../../../notice.ts";
import type { Paragraph } from "../blocks.ts";
import {
  bold,
  clip,
  code,
  lines,
  MESSAGE_BUDGET,
  notification,
  phrase,
  preformatted,
  richText,
  type SlackBlock,
  sizeOf,
  smallPrint,
  textBlock,
} from "../blocks.ts";
import type { SlackMessage } from "../port.ts";
import { clusterNames, markOf, whereLine } from "../wording.ts";
import { age } from "./nudges.ts";
import { canShow } from "./steps.ts";

const MOST_OPEN = 12;
const LONGEST_COMMAND = 300;
const ROOM_FOR_FOOTER = 300;

const howOften = ({ occurrences, clusters }: { occurrences: number; clusters: number }): string =>
  ` · ${counted(occurrences, "time")}${clusters > 1 ? ` in ${counted(clusters, "cluster")}` : ""}`;

function incidentLines(incident: Incident, now: number, standing = ""): Paragraph {
  const { status, severity, hint, clusters, activeClusters, openedAt, closedAt = now } = incident;
  const where = status === "open" ? activeClusters : clusters;
  const lead = status === "open" ? age(now - openedAt) : `${capitalised(status)} after ${age(closedAt - openedAt)}`;
  return lines(
    [`${markOf(status, severity)} `, bold(`${lead}: `), phrase(hint.title, 200)],
    whereLine(workloadsNow(incident), sentence([clusterNames(where, where.length, 2), standing])),
  );
}

function digestOnlyBlock(incident: Incident, now: number): SlackBlock {
  const { status, hint, example } = incident;
  const command = status === "open" && example.active && hint.steps.find((step) => step.command)?.command;
  const fits = command && command.length <= LONGEST_COMMAND && canShow(command);
  return richText(incidentLines(incident, now), preformatted(fits ? command : ""));
}

/** Nothing else tells of these, so they have the first claim on the room. */
function digestOnlyBlocks({ digestOnly = [], at }: DigestNotice, room: number): SlackBlock[] {
  if (digestOnly.length === 0) return [];
  const blocks = [textBlock(bold("Sent only to this digest"))];
  for (const incident of digestOnly.slice(0, MOST_OPEN)) {
    const block = digestOnlyBlock(incident, at);
    if (sizeOf([blocks, block]) > room - ROOM_FOR_FOOTER) break;
    blocks.push(block);
  }
  const rest = digestOnly.length - (blocks.length - 1);
  return rest > 0
    ? [...blocks, smallPrint(`And ${number(rest)} more. The command triage incidents --all lists them.`)]
    : blocks;
}

/** A cause to paste into triage.yaml. A JSON string is a YAML one, so a cluster's words stay a value. */
function ruleFor({ reason, kind }: UnknownWarning): string {
  const words = reason
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["warning"];
  return [
    "causes:",
    `  - id: own.${words.join("-").slice(0, 60)}`,
    "    match:",
    `      reason: ${JSON.stringify(clip(reason, 128))}`,
    `      kind: ${JSON.stringify(clip(kind, 64))}`,
    "    hint:",
    "      title: Say what is wrong",
  ].join("\n");
}

function noisiestBlocks({ noisiest }: DigestNotice): SlackBlock[] {
  const rows = noisiest.map((entry) => [code(clip(entry.workload, 100)), howOften(entry)]);
  return rows.length > 0 ? [textBlock(bold("Noisiest workloads"), ...rows)] : [];
}

function unknownBlocks({ unknown }: DigestNotice): SlackBlock[] {
  const [commonest] = unknown;
  if (!commonest) return [];
  const rows = unknown.map((entry) => [
    code(clip(entry.reason, 80)),
    sentence([howOften(entry), clip(maskCredentials(entry.message), 120)], ": "),
  ]);
  const advice = "To give the first a cause and a fix, start from this in triage.yaml:";
  return [richText(lines(bold("Warnings with no known cause"), ...rows, advice), preformatted(ruleFor(commonest)))];
}

function neverReportedBlocks({ neverReported = [] }: DigestNotice): SlackBlock[] {
  if (neverReported.length === 0) return [];
  const heading = bold(`${counted(neverReported.length, "cluster")} enrolled but never reported`);
  const advice = "Nothing is known of what is wrong there. The command triage clusters lists them.";
  return [textBlock(heading, clusterNames(neverReported), advice)];
}

export function renderDigest(notice: DigestNotice): SlackMessage {
  const { open, digestOnly = [], neverReported = [], silenced, at } = notice;
  const everyOpen = [...open.map(({ incident }) => incident), ...digestOnly.filter(({ status }) => status === "open")];
  const [oldest] = everyOpen.toSorted((a, b) => a.openedAt - b.openedAt);
  const stillOpen = new Set(everyOpen.map(({ id }) => id)).size;
  const absent = neverReported.length > 0 ? `${counted(neverReported.length, "cluster")} never reported` : "";
  const allClear = absent || (silenced > 0 ? "all that is open is silenced" : "nothing needs attention");
  const heading = `Daily digest: ${oldest ? `${counted(stillOpen, "incident")} still open` : allClear}`;
  const noise = [...neverReportedBlocks(notice), ...noisiestBlocks(notice), ...unknownBlocks(notice)];
  const untold = digestOnlyBlocks(notice, (MESSAGE_BUDGET - sizeOf(noise)) * (open.length > 0 ? 0.6 : 0.9));
  const message = {
    text: notification(sentence([heading, oldest ? `the oldest for ${age(at - oldest.openedAt)}` : ""], ", ")),
    blocks: [textBlock(bold(heading))],
  };
  for (const { incident, standing } of open.slice(0, MOST_OPEN)) {
    const block = richText(incidentLines(incident, at, standing));
    if (sizeOf([message, block, untold, noise]) > MESSAGE_BUDGET - ROOM_FOR_FOOTER) break;
    message.blocks.push(block);
  }
  const unlisted = open.length - (message.blocks.length - 1);
  const newer = unlisted > 0 ? `And ${number(unlisted)} newer.` : "";
  const footer = sentence([newer, silenced > 0 ? `Open but silenced: ${number(silenced)}.` : ""], " ");
  message.blocks.push(...(footer ? [smallPrint(footer)] : []), ...untold, ...noise);
  return message;
}
