import { joined, sumOf } from "../../core/lists.ts";
import { KINDS_WITH_SPECS } from "../../diagnosis/kinds/index.ts";
import { mayReport } from "../../diagnosis/relations/reports.ts";
import { readInputs } from "../../intake/files.ts";
import type { Heartbeat } from "../../intake/heartbeat.ts";
import { compiling } from "../../intake/objects/compiling.ts";
import type { EventObservation, Observation } from "../../intake/observation.ts";
import type { EventHolder, Reading, Rejection } from "../../intake/reading.ts";
import { redate } from "../../intake/saved/misdated.ts";
import type { LiveOptions } from "./live-clusters.ts";
import { type NotLookedAt, notLookedAtPhrases, tidied, unreadable } from "./not-looked-at.ts";
import { oneLine, warn } from "./terminal.ts";

const REJECTIONS_SHOWN = 10;
const UNLISTED: NotLookedAt = { what: "unlisted", count: 1 };

export interface EvidenceOptions extends LiveOptions {
  cluster: string;
  config?: string;
  json?: boolean;
  /** Each cluster is to be judged at its newest time, which one misdated Event must not move. */
  isSnapshot?: boolean;
  /** The input was fetched just now, however old the times in it are. */
  fresh?: boolean;
}

export interface InputCounts {
  events: number;
  /** How many of the events are Prometheus alerts, if any are. */
  alerts?: number;
  objects: number;
  rejected: number;
}

export interface ReadInput<Held = never> {
  observations: (Observation | Held)[];
  heartbeats?: Heartbeat[];
  input: InputCounts;
  notLookedAt: NotLookedAt[];
}

/**
 * Reads the input, and reports on standard error what could not be read.
 * `hold` is given the Events of files as they are read. Those of pasted text and live clusters stay whole.
 */
export async function readEvidence<Held extends number | string = never>(
  files: string[],
  options: EvidenceOptions,
  hold?: EventHolder<Held>,
): Promise<ReadInput<Held>> {
  const reports = new Map<string, EventObservation>();
  const keeping: typeof hold =
    hold &&
    ((event) => {
      if (mayReport(event)) reports.set(`${event.cluster} ${event.id}`, event);
      return hold(event);
    });
  const { observations, heartbeats, rejected, passedOver = [] } = await readAll(files, options, keeping);
  const whole = observations.filter((held) => typeof held === "object");
  const objects = sumOf(whole, ({ type }) => Number(type === "state"));
  const alerts = sumOf(whole, ({ type }) => Number(type === "alert"));
  const input = {
    events: observations.length - objects,
    ...(alerts > 0 && { alerts }),
    objects,
    rejected: rejected.length,
  };
  let uncompared: Observation[] = [];
  if (objects > 0) {
    const { relate, uncomparedServices } = await import("../../diagnosis/relations/recorded.ts");
    uncompared = uncomparedServices(whole);
    for (const state of relate(whole, [...reports.values()], options.isSnapshot ?? false)) observations.push(state);
  }
  return {
    observations,
    heartbeats,
    input,
    notLookedAt: tidied([
      ...passedOver,
      ...unreadable(rejected),
      ...servicesAmong(uncompared),
      ...(isLive(options) ? [UNLISTED] : []),
    ]),
  };
}

const servicesAmong = (states: Observation[]): NotLookedAt[] =>
  states.length > 0 ? [{ what: "uncompared", count: states.length, example: states[0]?.object.name }] : [];

const isLive = ({ context, allContexts, kubeconfig }: LiveOptions): boolean =>
  Boolean(context || allContexts || kubeconfig);

async function readAll<Held>(
  files: string[],
  options: EvidenceOptions,
  hold?: EventHolder<Held>,
): Promise<Reading<Held>> {
  const { cluster, isSnapshot, fresh: isFresh } = options;
  const readings: Reading<Held>[] = [];
  if (!isLive(options) || files.length > 0) {
    const kinds = compiling(KINDS_WITH_SPECS);
    const reading = await readInputs(files, { cluster, now: Date.now(), isSnapshot, isFresh, kinds }, hold);
    reportRejections(reading.rejected);
    readings.push(reading);
  }
  if (isLive(options)) {
    const live = await (await import("./live-clusters.ts")).readContexts(options, reportRejections);
    const now = Date.now();
    const events = joined(live.map(({ observations }) => observations)).filter((one) => one.type === "event");
    if (isSnapshot) redate(events, () => now, now);
    readings.push(...live);
  }
  return {
    observations: joined(readings.map(({ observations }) => observations)),
    heartbeats: readings.flatMap(({ heartbeats = [] }) => heartbeats),
    rejected: readings.flatMap(({ rejected }) => rejected),
    passedOver: readings.flatMap(({ passedOver = [] }) => passedOver),
  };
}

function reportRejections(rejected: Rejection[]): void {
  for (const { source = "input", line, reason } of rejected.slice(0, REJECTIONS_SHOWN)) {
    warn(oneLine(`${source}${line === undefined ? "" : `:${line}`}: skipped: ${reason}`, 500));
  }
  const more = rejected.length - REJECTIONS_SHOWN;
  if (more > 0) warn(`skipped ${more} more, ${rejected.length} in all`);
}

/** For a command whose output has no place for it. What could not be read has been reported already. */
export function warnOfNotLookedAt({ notLookedAt }: Pick<ReadInput, "notLookedAt">): void {
  const passedOver = notLookedAt.filter(({ what }) => what !== "unreadable");
  for (const phrase of notLookedAtPhrases(passedOver)) warn(`not looked at: ${phrase}`);
}
