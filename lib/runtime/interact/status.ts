import { sumOf } from "../../core/lists.ts";
import { counted, number, sentence } from "../../core/text/words.ts";
import { neverReported } from "../../diagnosis/fleet/expected.ts";
import { fleetSize } from "../../diagnosis/fleet/fleet-size.ts";
import { fleetStore } from "../../diagnosis/rows.ts";
import { type Incident, workloadsNow } from "../../incidents/incident.ts";
import { summarize, worstFirst } from "../../incidents/summary.ts";
import { partsIn } from "../../notify/coverage.ts";
import { silencesOf } from "../../notify/policy/silences.ts";
import { isLive, membersOf, seenFrom } from "../../notify/policy/views.ts";
import { activeSilences } from "../../notify/silences.ts";
import type { Listing } from "../../notify/sinks/slack/answers.ts";
import type { RichText } from "../../notify/sinks/slack/blocks.ts";
import { bold, clip, code, date, type SlackBlock, smallPrint, textBlock } from "../../notify/sinks/slack/blocks.ts";
import { boldTitle, clusterNames, markOf, whereLine } from "../../notify/sinks/slack/wording.ts";
import { channelsConcerned, channelView, openSituations, type Situation } from "../../notify/situation.ts";
import { ALL_RUNBOOKS, runbookStore } from "../../runbooks/rows.ts";
import type { QuestionPorts } from "./ports.ts";
import { type IncidentStanding, standingIn } from "./standing.ts";

export interface OpenIncident {
  incident: Incident;
  standings: IncidentStanding[];
}

export interface Status {
  /** Absent for the whole fleet. */
  channel?: string;
  /** Worst first. */
  open: OpenIncident[];
  clusters: { known: number; silent: number };
  /** Clusters that were enrolled. */
  neverReported: string[];
  silences: number;
  /** Runbooks by name, or `*`. */
  paused: string[];
}

function openIncident(ports: QuestionPorts, situation: Situation, channel?: string): OpenIncident[] {
  const views = (channel ? [channel] : channelsConcerned(situation)).map((name) => ({
    view: channelView(situation, name),
    own: seenFrom(partsIn(situation, name), [name]),
  }));
  const parts = channel ? views.flatMap(({ own }) => own) : situation.parts;
  const incident = summarize(situation.incident, membersOf(parts), ports.catalogue);
  if (incident?.status !== "open") return [];
  const standings = views.flatMap(({ view, own }) =>
    own.some(isLive) ? standingIn(situation, view, own.filter(isLive)) : [],
  );
  return [{ incident, standings }];
}

/** What is open now, in one channel as the config spells it, or anywhere. */
export async function readStatus(ports: QuestionPorts, channel?: string): Promise<Status> {
  const fleet = fleetStore(ports.table);
  const [situations, known, silent, silences, pauses, expected] = await Promise.all([
    openSituations(ports),
    fleetSize(ports.table),
    fleet.silent.count(),
    activeSilences(ports),
    runbookStore(ports.table).pauses.all(),
    neverReported(ports.table),
  ]);
  const open = situations.flatMap((situation) => openIncident(ports, situation, channel));
  return {
    channel,
    open: open.sort((a, b) => worstFirst(a.incident, b.incident)),
    clusters: { known, silent },
    neverReported: expected.map(({ name }) => name),
    silences: (channel ? silencesOf(ports.config, silences, channel) : silences).length,
    paused: pauses.map(({ runbook }) => runbook),
  };
}

function incidentBlock({ incident, standings }: OpenIncident, namesChannels: boolean): SlackBlock {
  const { severity, hint, activeClusters, firstSeen } = incident;
  const standing = ({ channel, words, time }: IncidentStanding): RichText => [
    `${namesChannels ? `${clip(channel, 80)}: ` : ""}${clip(words, 300)}${time ? " " : ""}`,
    time ? date(time) : "",
  ];
  const where = clusterNames(activeClusters, activeClusters.length, 3);
  return textBlock(
    [`${markOf("open", severity)} `, boldTitle(hint.title)],
    whereLine(workloadsNow(incident), where, ["since ", date(firstSeen)], code(incident.id)),
    ...standings.filter(({ reason }) => namesChannels || reason !== "posted").map(standing),
  );
}

export function statusListing({ channel, open, clusters, silences, paused, neverReported: absent }: Status): Listing {
  const critical = sumOf(open, ({ incident }) => Number(incident.severity === "critical"));
  const count = open.length > 0 ? counted(open.length, "open incident") : "Nothing is open";
  const title = `${count}${channel ? ` in ${clip(channel, 80)}` : ""}${critical > 0 ? `, ${number(critical)} critical` : ""}`;
  const fleet = sentence([
    clusters.known > 0 ? `${counted(clusters.known, "cluster")} known` : "No cluster has been heard from",
    clusters.silent > 0 ? `${number(clusters.silent)} silent` : "",
    absent.length > 0 ? `${number(absent.length)} enrolled but never reported: ${clusterNames(absent)}` : "",
    silences > 0 ? `${counted(silences, "silence")} in force` : "",
    paused.length > 0 ? `paused: ${paused.includes(ALL_RUNBOOKS) ? "all runbooks" : clip(paused.join(", "), 200)}` : "",
  ]);
  return {
    title,
    head: [textBlock(bold(title), fleet)],
    items: open.map((one) => incidentBlock(one, channel === undefined)),
    foot: (leftOut) => (leftOut > 0 ? [smallPrint(`And ${number(leftOut)} more, which triage status lists.`)] : []),
  };
}
