import { digest } from "../../core/digest.ts";
import { InputError } from "../../core/input-error.ts";
import type { ContainerRef, ObjectRef, Owner } from "../../core/names/objects.ts";
import { clusterNamedIn, countOf, type Fields, fieldsOf, isFields, nameOf, textOf } from "../fields.ts";
import { checkName, checkNames, LIMITS, NAME_BYTES, shorten } from "../limits.ts";
import type { EventObservation } from "../observation.ts";
import type { ReadContext } from "../reading.ts";
import { timeOf } from "../timestamps.ts";
import type { Format } from "./format.ts";

const CONTAINER_PATH = /^spec\.(containers|initContainers|ephemeralContainers)\{(.+)\}$/;

/** core/v1 and events.k8s.io/v1, also as kubernetes-event-exporter and Fluent Bit extend them. */
export const event: Format = {
  matches: (record, origin) =>
    isFields(record.involvedObject) ||
    isFields(record.regarding) ||
    ((record.kind ?? origin.kind) === "Event" && isFields(record.metadata)),
  read(record, origin, collector) {
    // An Event is deleted when it expires, which says nothing about its object.
    if (origin.change === "DELETED") collector.nothing();
    else collector.observation(eventOf(record, origin));
  },
};

/** Reads an Event of either API. Throws InputError when it is malformed. */
export function eventOf(raw: unknown, context: ReadContext): EventObservation {
  if (!isFields(raw)) throw new InputError("an Event must be an object");
  const metadata = fieldsOf(raw.metadata);
  const about = fieldsOf(raw.involvedObject ?? raw.regarding);
  const source = fieldsOf(raw.source ?? raw.deprecatedSource);
  const series = fieldsOf(raw.series);
  const object = objectOf(about, metadata);
  const reason = wordsOf("reason", raw.reason, LIMITS.wordLength);
  const message = wordsOf("message", raw.message ?? raw.note, LIMITS.messageLength);
  if (!reason && !message) throw new InputError("the Event has neither a reason nor a message");

  const component = textOf(source.component) ?? textOf(raw.reportingComponent) ?? textOf(raw.reportingController);
  const host = textOf(source.host) ?? (component === "kubelet" ? textOf(raw.reportingInstance) : undefined);
  const firstStamp = raw.firstTimestamp ?? raw.deprecatedFirstTimestamp;
  const lastStamp = raw.lastTimestamp ?? raw.deprecatedLastTimestamp;
  const last = timeOf(lastStamp);
  const first = (firstStamp === lastStamp ? last : timeOf(firstStamp)) ?? timeOf(raw.eventTime);
  const lastSeen =
    timeOf(series.lastObservedTime) ??
    last ??
    timeOf(raw.eventTime) ??
    first ??
    timeOf(metadata.creationTimestamp) ??
    context.now;

  const observation: EventObservation = {
    type: "event",
    cluster: clusterNamedIn(raw) ?? textOf(metadata.clusterName) ?? context.cluster,
    id: idOf(metadata, object) ?? digest(JSON.stringify([object, textOf(about.fieldPath), reason, message, first]), 24),
    object,
    owner: ownerOf(about.ownerReferences),
    labels: labelsOf(about.labels),
    node: object.kind === "Pod" ? host : undefined,
    container: containerOf(about.fieldPath),
    warning: raw.type === "Warning" || (raw.type !== "Normal" && !/^(normal|info)/i.test(textOf(raw.type) ?? "")),
    reason,
    message,
    component: shorten(component ?? "", LIMITS.wordLength),
    count: countOf(series.count) ?? countOf(raw.count ?? raw.deprecatedCount) ?? 1,
    firstSeen: Math.min(first ?? timeOf(metadata.creationTimestamp) ?? lastSeen, lastSeen),
    lastSeen,
  };
  checkNames(observation);
  return observation;
}

function wordsOf(field: string, value: unknown, maxLength: number): string {
  if (typeof value === "string") return shorten(value, maxLength);
  if (value === undefined || value === null) return "";
  throw new InputError(`the Event's ${field} is not text`);
}

function objectOf(about: Fields, metadata: Fields): ObjectRef {
  const kind = textOf(about.kind);
  // A controller that could not create an object reports on it before it has a name.
  const name = nameOf(about.name) ?? (kind && (textOf(metadata.name)?.replace(/\.[0-9a-f]+$/, "") || "unnamed"));
  if (!name) throw new InputError("the Event does not say which object it is about (involvedObject or regarding)");
  return { kind: kind ?? "Unknown", namespace: namespaceOf(kind, about, metadata), name, uid: textOf(about.uid) };
}

function namespaceOf(kind: string | undefined, about: Fields, metadata: Fields): string | undefined {
  if (kind === "Node") return undefined;
  // Events about cluster-scoped objects are kept in some namespace too, so only a pod's can be trusted.
  return nameOf(about.namespace) ?? (kind === "Pod" ? nameOf(metadata.namespace) : undefined);
}

function idOf(metadata: Fields, object: ObjectRef): string | undefined {
  const name = nameOf(metadata.name);
  if (!name) return undefined;
  const namespace = nameOf(metadata.namespace) ?? object.namespace ?? "default";
  checkName("Event's namespace", namespace, NAME_BYTES.namespace);
  checkName("Event's name", name, NAME_BYTES.id - NAME_BYTES.namespace - 1);
  return `${namespace}/${name}`;
}

function containerOf(fieldPath: unknown): ContainerRef | undefined {
  const match = typeof fieldPath === "string" ? CONTAINER_PATH.exec(fieldPath) : null;
  return match?.[2] ? { name: match[2], init: match[1] === "initContainers" } : undefined;
}

function ownerOf(references: unknown): Owner | undefined {
  if (!Array.isArray(references)) return undefined;
  const owner = fieldsOf(references.find((reference) => fieldsOf(reference).controller === true) ?? references[0]);
  const kind = textOf(owner.kind);
  const name = textOf(owner.name);
  return kind && name ? { kind, name } : undefined;
}

function labelsOf(labels: unknown): Record<string, string> | undefined {
  if (!isFields(labels)) return undefined;
  if (Object.values(labels).every((value) => typeof value === "string")) return labels as Record<string, string>;
  return Object.fromEntries(Object.entries(labels).map(([key, value]) => [key, nameOf(value) ?? ""]));
}
