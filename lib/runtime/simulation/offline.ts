import { groupBy, maxOf } from "../../core/lists.ts";
import type { SweepPorts } from "../../core/ports.ts";
import { memoryTable } from "../../core/table/memory.ts";
import type { Phrase } from "../../core/text/hint.ts";
import { minutes } from "../../core/time.ts";
import { parsePartition } from "../../core/work/partition.ts";
import type { FindingRecord } from "../../diagnosis/engine/findings/lifecycle.ts";
import { withoutPastFaults } from "../../diagnosis/engine/snapshot/index.ts";
import { recountFleet } from "../../diagnosis/fleet/fleet-size.ts";
import { register } from "../../diagnosis/fleet/register.ts";
import type { Incident } from "../../incidents/incident.ts";
import { likeliestFirst } from "../../incidents/likeliest.ts";
import { listIncidents } from "../../incidents/list-incidents.ts";
import { fleetIncidents } from "../../incidents/members.ts";
import { summarize } from "../../incidents/summary.ts";
import { type Observation, observedAt } from "../../intake/observation.ts";
import { digestOnlyIncidents } from "../../notify/channels/digest-only.ts";
import type { PageEntry } from "../../notify/pages/journal.ts";
import type { SlackEntry } from "../../notify/sinks/slack/port.ts";
import type { RunJson } from "../../runbooks/run.ts";
import { runsOf, trailOf } from "../../runbooks/runs-of.ts";
import type { Config } from "../config/schema.ts";
import { wakeDue } from "../sweep.ts";
import { startChores, work, workerParts } from "../work.ts";
import { takeEffects } from "./clusters/effects.ts";
import { MemoryCluster } from "./clusters/memory-cluster.ts";
import { courseNotes, type IncidentCourse } from "./courses.ts";
import { insightNotes } from "./insights.ts";
import { type PlayOptions, play } from "./playback.ts";
import { pretendActions } from "./pretend.ts";
import type { Recording } from "./recording/recorder.ts";
import { simulation, wholeSecond } from "./simulation.ts";

export interface ExplainResult {
  /** The likeliest root cause comes first. */
  incidents: Incident[];
  /** Failures that often pass by themselves, and have not lasted long enough to tell. */
  unsettled: Incident[];
}

export interface ReplayOptions extends PlayOptions {
  /** Also notes how each incident went, which keeps every member in memory. */
  withCourses?: boolean;
}

export interface Replay {
  /** Where the clock started and stopped. */
  from: number;
  to: number;
  incidents: Incident[];
  /** By incident id. */
  insights: Map<string, Phrase[]>;
  slack: SlackEntry[];
  /** The calls to pagers, ticket trackers and Teams channels. */
  pages: PageEntry[];
  /** By incident id, the channels whose digest alone tells of it. */
  digestOnly?: Map<string, string[]>;
  /** By incident id, if they were asked for. */
  courses?: Map<string, IncidentCourse>;
  runs: RunJson[];
}

/** Judges each cluster as a snapshot taken at its own last observation, since no two clusters share a clock. */
export async function explain(observations: readonly Observation[], config: Config): Promise<ExplainResult> {
  const snapshots = [...groupBy(observations, ({ cluster }) => cluster)]
    .map(([cluster, own]) => ({ cluster, own, at: wholeSecond(maxOf(own, observedAt)) }))
    .sort((a, b) => a.at - b.at);
  let time = 0;
  const now = (): number => time;
  const fleet = simulation(config, time, { now, deadline: () => time + minutes(1) });
  const { table, catalogue } = fleet.ports;
  const records: FindingRecord[][] = [];
  for (const { cluster: name, own, at } of snapshots) {
    time = at;
    const cluster = new MemoryCluster(name, { config, catalogue, sharesSignals: "none", sharesFindings: false });
    cluster.time = at;
    const present = withoutPastFaults(own, catalogue, at);
    await cluster.keepContext(present);
    cluster.apply(present);
    await cluster.assess(fleetIncidents(fleet.ports), true);
    await register(fleet.ports, name, at);
    await takeEffects(fleet.ports, name, cluster.takeEffects());
    records.push(cluster.tracked.records());
  }
  for (const { partition } of await table.due(time)) {
    if (parsePartition(partition).kind === "incident") await work(fleet.ports, partition);
  }

  const unsettled = records
    .flat()
    .filter(({ finding: { reason } }) => reason === "not-lasting" || reason === "waiting-to-settle")
    .flatMap(
      ({ finding }) =>
        summarize(finding.fingerprint, [{ ...finding, status: "open", openedAt: now() }], catalogue) ?? [],
    );
  const takenAt = new Map(snapshots.map(({ cluster, at }) => [cluster, at]));
  const inOrder = (some: Incident[]): Incident[] =>
    likeliestFirst(some, catalogue, (cluster) => takenAt.get(cluster) ?? time);
  return { incidents: inOrder(await listIncidents(table, catalogue)), unsettled: inOrder(unsettled) };
}

/** Each cluster watches its own feed. */
async function sweepOfFleet(ports: SweepPorts, period: number): Promise<void> {
  await wakeDue(ports, period);
  await recountFleet(ports.table);
}

/** A recording, by its own times, and for `tail` after its end. */
export async function replay(recording: Recording, config: Config, options: ReplayOptions): Promise<Replay> {
  const { from } = recording.span;
  const notes = insightNotes(workerParts().insightsOn);
  const courses = options.withCourses ? courseNotes(memoryTable(), (): number => fleet.ports.now()) : undefined;
  const fleet = simulation(
    config,
    from,
    {
      insightsOn: notes.insightsOn,
      ...(courses && { table: courses.table }),
      ...pretendActions,
    },
    sweepOfFleet,
  );
  await startChores(fleet.ports);
  await play(fleet, recording, options);
  const incidents = await listIncidents(fleet.ports.table, fleet.ports.catalogue);
  const insights = await notes.complete(fleet.ports, incidents);
  return {
    from,
    to: fleet.ports.now(),
    incidents,
    insights,
    slack: fleet.slack(),
    pages: fleet.pages(),
    digestOnly: await digestOnlyIncidents(fleet.ports),
    courses: await courses?.complete(fleet.ports, incidents),
    runs: trailOf(await runsOf(fleet.ports.table)),
  };
}
