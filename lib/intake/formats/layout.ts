import { capitalised } from "../../core/text/words.ts";
import { type Fields, isFields } from "../fields.ts";
import type { Format } from "./format.ts";

const OBJECT_PREFIXES = ["involvedobject", "regarding", "object", "resource"];
const ofObject = (field: string): string[] => OBJECT_PREFIXES.map((prefix) => prefix + field);

/** The keys people choose for each field, best first, in lower case and without punctuation. */
const KEYS = {
  cluster: ["clustername", "cluster", "k8sclustername", "kubernetescluster", "clusterid"],
  eventName: ["eventname", "metadataname"],
  kind: [...ofObject("kind"), "resourcetype", "kind"],
  namespace: [...ofObject("namespace"), "namespace", "ns", "metadatanamespace"],
  name: [...ofObject("name"), "podname", "pod", "name", ...OBJECT_PREFIXES],
  pod: ["podname", "pod"],
  uid: ofObject("uid"),
  fieldPath: [...ofObject("fieldpath"), "fieldpath"],
  type: ["eventtype", "type", "severity", "level"],
  reason: ["reason", "eventreason"],
  message: ["message", "eventmessage", "msg", "note", "text", "description"],
  component: ["sourcecomponent", "component", "reportingcomponent", "reportingcontroller", "source"],
  host: ["sourcehost", "host", "nodename", "node"],
  count: ["seriescount", "count", "eventcount"],
  first: ["firsttimestamp", "firstseen", "firsttime"],
  last: ["lasttimestamp", "lastseen", "lasttime"],
  sent: ["eventtime", "timestamp", "time", "createdat", "creationtimestamp", "date", "ts"],
};

/** What a Go template prints for a value that is not set. */
const UNSET = /^(|<nil>|<no value>|0001-01-01.*)$/;
const MAX_GROUP_DEPTH = 2;

/** An Event in a shape of the user's choosing, such as a kubernetes-event-exporter `layout`. */
export const layout: Format = {
  matches(record) {
    const field = fieldReader(record);
    return field("reason") !== undefined && field("message") !== undefined && field("name") !== undefined;
  },
  read(record, origin, collector) {
    const field = fieldReader(record);
    const [, kindInName, name] = /^(?:([A-Za-z]+)\/)?(.*)$/s.exec(field("name") ?? "") ?? [];
    const kind = kindInName ? capitalised(kindInName) : (field("kind") ?? (field("pod") && "Pod"));
    const event = {
      clusterName: field("cluster"),
      metadata: { name: field("eventName") },
      involvedObject: { kind, namespace: field("namespace"), name, uid: field("uid"), fieldPath: field("fieldPath") },
      source: { component: field("component"), host: field("host") },
      type: field("type"),
      reason: field("reason"),
      message: field("message"),
      count: field("count"),
      firstTimestamp: field("first"),
      lastTimestamp: field("last") ?? field("sent"),
    };
    collector.inner(event, origin);
  },
};

function fieldReader(record: Fields): (field: keyof typeof KEYS) => string | undefined {
  const values = new Map<string, string>();
  collect(record, "", 0, values);
  return (field) => KEYS[field].map((key) => values.get(key)).find((value) => value !== undefined);
}

/** `{details: {object: {name}}}` answers to "objectname" and to "name"; an outer key beats an inner one. */
function collect(record: Fields, group: string, depth: number, values: Map<string, string>): void {
  const entries = Object.entries(record).map(
    ([key, value]) => [key.toLowerCase().replace(/[\W_]/g, ""), value] as const,
  );
  for (const [key, value] of entries) {
    if (typeof value !== "number" && (typeof value !== "string" || UNSET.test(value))) continue;
    for (const alias of [group + key, key]) if (!values.has(alias)) values.set(alias, String(value));
  }
  if (depth === MAX_GROUP_DEPTH) return;
  for (const [key, value] of entries) if (isFields(value)) collect(value, key, depth + 1, values);
}
