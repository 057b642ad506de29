import { digest } from "../../core/digest.ts";
import type { ObjectRef } from "../../core/names/objects.ts";
import type { EventObservation, Observation, StateObservation } from "../observation.ts";
import type { InputContext, Reading } from "../reading.ts";
import { estimateCapturedAt } from "./captured-at.ts";
import { containerOf } from "./events/event-container.ts";
import { timed } from "./events/event-times.ts";
import { nodeMentionedBy } from "./events/mentions.ts";
import type { Extracted, Output, TextFormat } from "./formats/format.ts";
import { TEXT_FORMATS } from "./formats/index.ts";
import { attachLogs } from "./log-owners.ts";
import { attachLooseLog } from "./loose-log.ts";
import { isHealthy, isSettled, type MergedFacts, merge } from "./merge.ts";
import { notUnderstood } from "./not-understood.ts";
import { type Placer, placerFor } from "./place.ts";
import { linesOf } from "./repair/lines.ts";
import { scan } from "./scan.ts";
import { isEventHeader, isNothingFound, isTableHeader } from "./shapes.ts";
import type { TextClock } from "./times.ts";

export interface TextReading extends Reading {
  /** Whether the text holds any Kubernetes output, even healthy or empty. */
  recognised: boolean;
  /** When the text was printed, as far as its dates tell. */
  capturedAt?: number;
}

interface Context extends InputContext {
  elsewhere?: Observation[];
  /** It was printed at `now`, however old its dates are. */
  isFresh?: boolean;
}

const keyOf = ({ kind, namespace, name }: ObjectRef): string => `${kind}/${namespace}/${name}`;

/** Text that has been taken apart, which is most of the work and holds for any time. */
export interface ScannedText {
  /** When the text was printed, as far as its dates tell. */
  capturedAt?: number;
  /** Reads it as if it had been printed at `now`. The pods that other inputs gave, `elsewhere`, get their logs from it. */
  readAt(now: number, elsewhere?: Observation[]): TextReading;
}

interface TextParts extends ReturnType<typeof scan> {
  extracts: Extracted[];
  lines: string[];
  capturedAt?: number;
}

/** Finds whatever kubectl, oc or k9s printed in a piece of text. */
export function scanText(text: string, context: Context, formats = TEXT_FORMATS): ScannedText {
  const extractors: ((now: number) => Extracted)[] = [];
  let printed = text;
  for (const format of formats) {
    if (format.reads !== "raw" || !format.matches(printed)) continue;
    const own = printed;
    const extract = format.read(own, context);
    const isDated = Boolean(extract.outputs?.length || extract.observations?.length);
    extractors.push((now) => (isDated ? format.read(own, { ...context, now }) : extract));
    printed = extract.rest;
  }
  const lines = linesOf(printed, context.kinds);
  const scanned = scan(lines, context.kinds);
  const capturedAt = estimateCapturedAt(scanned.blocks, lines);
  return {
    capturedAt,
    readAt(now, elsewhere) {
      const extracts = extractors.map((extractAt) => extractAt(now));
      return readParts({ ...scanned, extracts, lines, capturedAt }, { ...context, now, elsewhere }, formats);
    },
  };
}

/** Reads a piece of text as if it had been printed at `context.now`. */
export const readText = (text: string, context: InputContext, formats = TEXT_FORMATS): TextReading =>
  scanText(text, context, formats).readAt(context.now);

function readParts(parts: TextParts, context: Context, formats: readonly TextFormat[]): TextReading {
  const { extracts, lines, blocks, others, capturedAt } = parts;
  const { kinds } = context;
  const logs = extracts.flatMap((extract) => extract.logs ?? []);
  const extracted = extracts.flatMap((extract) => extract.outputs ?? []);
  const gap = context.now - (capturedAt ?? context.now);
  // The dates of fresh text are right as they stand, unless its clock is ahead.
  const clock = { now: context.now, shift: context.isFresh ? Math.min(gap, 0) : gap };
  const ofBlocks = formats.filter((format) => format.reads === "block");
  const read = blocks.flatMap(
    (block) => ofBlocks.find((format) => format.matches(block))?.read(block, { clock, kinds }) ?? [],
  );

  let outputs = [...read, ...extracted];
  let loose = [...read.flatMap(({ unread }) => unread), ...others];
  for (const format of formats.filter((format) => format.reads === "line")) {
    const matched = new Set(loose.filter(format.matches));
    if (matched.size > 0) outputs = [...outputs, ...format.read(matched, lines, { clock, kinds })];
    loose = loose.filter((line) => !matched.has(line));
  }

  const place = placerFor(outputs, kinds);
  const states = statesIn(outputs, place, context);
  const events = eventsIn(outputs, place, states, context.cluster, clock);
  const observations = [...events, ...states.values(), ...extracts.flatMap((extract) => extract.observations ?? [])];
  const owners = [...observations, ...(context.elsewhere ?? [])];
  const ownerless = attachLogs(logs, owners);
  const unread = attachLooseLog(loose, lines, owners, kinds);
  const gaveLog = ownerless.length < logs.length || unread.length < loose.length;
  const recognised = observations.length + extracted.length > 0 || gaveLog || lines.some(isEmptyOutput);
  const passedOver = notUnderstood([...unread, ...ownerless.flatMap((log) => log.lines)], [...states.values()], kinds);
  return { observations, rejected: [], recognised, capturedAt, ...(passedOver.length > 0 && { passedOver }) };
}

/** Output that gives no observation. Other programs' tables begin with NAME too, but rarely have an age. */
const isEmptyOutput = (line: string): boolean =>
  isNothingFound(line) ||
  (isEventHeader(line) && line !== "Events:") ||
  (isTableHeader(line) && /^NAMESPACE | (?:AGE|READY)\b/.test(line));

function statesIn(outputs: Output[], place: Placer, { cluster, now }: Context): Map<string, StateObservation> {
  const seen = new Map<string, MergedFacts>();
  const states = new Map<string, StateObservation>();
  for (const output of outputs) {
    for (const sighting of output.sightings) {
      const object = place(sighting, output);
      if (output.isWished && seen.has(keyOf(object))) continue;
      const merged = merge(seen.get(keyOf(object)), { facts: sighting.facts, inTable: output.isTable });
      seen.set(keyOf(object), merged);
      states.set(keyOf(object), { type: "state", cluster, object, at: now, ...merged.facts });
    }
  }
  return states;
}

/** For each object that the text shows in trouble and then well, the output that shows it well. */
function recoveriesIn(outputs: Output[], place: Placer): Map<string, number> {
  const troubled = new Set<string>();
  const recoveries = new Map<string, number>();
  for (const [index, output] of outputs.entries()) {
    for (const sighting of output.isWished ? [] : output.sightings) {
      const key = keyOf(place(sighting, output));
      if (!isHealthy(sighting.facts)) {
        troubled.add(key);
        recoveries.delete(key);
      } else if (troubled.has(key) && isSettled(sighting.facts)) recoveries.set(key, index);
    }
  }
  return recoveries;
}

function eventsIn(
  outputs: Output[],
  place: Placer,
  states: Map<string, StateObservation>,
  cluster: string,
  clock: TextClock,
): EventObservation[] {
  const events = new Map<string, EventObservation>();
  const recoveries = recoveriesIn(outputs, place);
  for (const [index, output] of outputs.entries()) {
    const equals = new Map<string, number>();
    for (const { row, firstSeen, lastSeen } of timed(output.events, clock)) {
      const object = place(row, output);
      const key = keyOf(object);
      // These ages count from an earlier moment than the recovery below them, so they would pass for a relapse.
      if (row.warning && index < (recoveries.get(key) ?? 0)) continue;
      const state = states.get(key);
      const { warning, reason, message, component, count } = row;
      const content = `${key} ${reason} ${message}`;
      const ordinal = equals.get(content) ?? 0;
      equals.set(content, ordinal + 1);
      const id = row.eventName
        ? `${object.namespace ?? "default"}/${row.eventName}`
        : digest(`${ordinal} ${content}`, 24);
      if (count < (events.get(id)?.count ?? 0)) continue;
      events.set(id, {
        type: "event",
        id,
        cluster,
        object,
        owner: state?.owner,
        labels: state?.labels,
        node: object.kind === "Pod" ? (state?.node ?? nodeMentionedBy(row)) : undefined,
        container: containerOf(row, state?.containers),
        warning,
        reason,
        message,
        component,
        count,
        uncounted: row.uncounted,
        firstSeen,
        lastSeen,
      });
    }
  }
  return [...events.values()];
}
