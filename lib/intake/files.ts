import { InputError } from "../core/input-error.ts";
import { joined } from "../core/lists.ts";
import { dateAlerts } from "./alerts/undated.ts";
import { createDecoder, type Decoder } from "./decoder.ts";
import { checkName, NAME_BYTES } from "./limits.ts";
import type { AlertObservation, EventObservation, Observation, StateObservation } from "./observation.ts";
import { type PassedOver, passedOverTally } from "./passed-over.ts";
import type { EventHolder, InputContext, Reading, Rejection } from "./reading.ts";
import { type ClusterTimes, createClock, type InputClock } from "./saved/clock.ts";
import type { Prose } from "./saved/document.ts";
import { redate } from "./saved/misdated.ts";
import { readSource } from "./saved/source.ts";
import { reasonOfFailure, type Source, sourcesAt } from "./saved/sources.ts";

const READABLE =
  "Expected Kubernetes Events or objects as JSON, JSON Lines or YAML, an event exporter's or Alertmanager's messages, " +
  "the text of kubectl describe, get events or get pods, or a directory or archive of these such as a must-gather.";

/** In a directory, a file that gave nothing is worth a word only if its name promised something. */
const PROMISING_NAME = /(?:event|pod|node)s?\b[^/]*\.(?:json|jsonl|ya?ml)(?:\.gz)?$/i;

interface Input<Held> {
  source: Source;
  decoder: Decoder & { reading: Reading<Held> };
  clock: InputClock;
  prose?: Prose;
}

/** Reads files and directories as one picture; no paths, or "-", is standard input. */
export async function readInputs<Held = never>(
  paths: string[],
  options: InputContext & { isSnapshot?: boolean; isFresh?: boolean },
  hold?: EventHolder<Held>,
): Promise<Reading<Held>> {
  checkName("cluster name", options.cluster, NAME_BYTES.cluster);
  const sources = await Promise.all([...new Set(paths.length > 0 ? paths : ["-"])].map(sourcesAt));
  const inputs: Input<Held>[] = [];
  const unwanted = sources.flat().filter((source) => source.unwanted);
  for (const source of sources.flat()) if (!source.unwanted) inputs.push(await readInput(source, options, hold));

  const newest = newestOf(inputs, "newest");
  const eventsRead = (): EventObservation[] =>
    joined(inputs.map(({ decoder }) => decoder.reading.observations)).filter(isEvent);
  if (options.isSnapshot) {
    const past = newestOf(inputs, "newestPast");
    const fetchedAt = (cluster: string): number | undefined => (options.isFresh ? options.now : past.get(cluster));
    for (const [cluster, time] of redate(eventsRead(), fetchedAt, options.now)) newest.set(cluster, time);
  }
  if (options.isFresh) {
    // Only Events can show that a cluster's clock is ahead. One object's stray date would age all the others.
    for (const cluster of [...newest.keys(), options.cluster]) newest.set(cluster, options.now);
    for (const { cluster, lastSeen } of eventsRead()) newest.set(cluster, Math.max(newest.get(cluster) ?? 0, lastSeen));
  }
  for (const { clock } of inputs) clock.stamp((cluster) => newest.get(cluster) ?? options.now);
  const alerts = inputs.flatMap(({ decoder }) => decoder.reading.observations.filter(isAlert));
  dateAlerts(alerts, (cluster) => newest.get(cluster) ?? options.now, options.now, options.isSnapshot ?? false);
  const texts = inputs.flatMap(({ prose, decoder }) => (prose ? [{ prose, decoder }] : []));
  if (texts.length > 0) {
    const structured = joined(inputs.map(({ decoder }) => decoder.reading.observations)).filter(isState);
    (await import("./saved/prose.ts")).readProse(texts, newest.get(options.cluster), options, structured);
  }

  const rejected = inputs.flatMap(rejectionsOf);
  if (!inputs.some(({ decoder }) => decoder.understood())) throw nothingReadable(rejected[0]);
  const observations = joined(inputs.map(({ decoder }) => decoder.reading.observations));
  const heartbeats = inputs.flatMap(({ decoder }) => decoder.reading.heartbeats ?? []);
  const passedOver = passedOverIn(inputs, unwanted);
  return {
    observations,
    rejected,
    ...(heartbeats.length > 0 && { heartbeats }),
    ...(passedOver.length > 0 && { passedOver }),
  };
}

function newestOf(inputs: Input<unknown>[], which: keyof ClusterTimes): Map<string, number> {
  const newest = new Map<string, number>();
  for (const [cluster, { [which]: time }] of inputs.flatMap(({ clock }) => [...clock.times])) {
    if (time > (newest.get(cluster) ?? 0)) newest.set(cluster, time);
  }
  return newest;
}

const isEvent = (found: unknown): found is EventObservation => (found as Observation).type === "event";
const isAlert = (found: unknown): found is AlertObservation => (found as Observation).type === "alert";
const isState = (found: unknown): found is StateObservation => (found as Observation).type === "state";

function passedOverIn(inputs: Input<unknown>[], unwanted: Source[]): PassedOver[] {
  const tally = passedOverTally();
  for (const input of inputs) {
    const { source, decoder } = input;
    if (decoder.understood()) for (const part of decoder.passedOver()) tally.add(part);
    else if (rejectionsOf(input).length === 0) tally.add({ what: "file", count: 1, example: source.name });
  }
  tally.add({ what: "file", count: unwanted.length, example: unwanted[0]?.name });
  return tally.all();
}

async function readInput<Held>(source: Source, options: InputContext, hold?: EventHolder<Held>): Promise<Input<Held>> {
  const clock = createClock(options.now);
  const decoder = createDecoder(options, source.name, clock, hold);
  try {
    return { source, decoder, clock, prose: await readSource(source, decoder) };
  } catch (error) {
    decoder.reject(reasonOfFailure(error));
    return { source, decoder, clock };
  }
}

function rejectionsOf({ source, decoder, prose }: Input<unknown>): Rejection[] {
  const rejected = decoder.reading.rejected.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  if (decoder.understood()) return rejected;
  if (source.found) return PROMISING_NAME.test(source.name) ? rejected : [];
  if (rejected.length > 0) return rejected;
  return [{ source: source.name, reason: prose ? "no Kubernetes Events or objects in it" : "it is empty" }];
}

function nothingReadable(first: Rejection | undefined): InputError {
  const place = first?.line ? `${first.source}, line ${first.line}` : first?.source;
  return new InputError(`Nothing could be read${first ? ` (${place}: ${first.reason})` : ""}. ${READABLE}`);
}
