import { type Fields, fieldsOf, listOf, textOf } from "../fields.ts";
import { LIMITS } from "../limits.ts";
import { pairsIn } from "../pairs.ts";
import type { Format } from "./format.ts";

interface LokiEntry {
  line: string;
  labels: Fields;
  /** Nanoseconds since 1970, or a date. */
  time: string;
}

/** The query and push APIs hold streams. `logcli -o jsonl` and Grafana's download hold one line a record. */
function entriesOf(record: Fields): LokiEntry[] | undefined {
  const data = fieldsOf(record.data);
  const streams = data.resultType === "streams" ? data.result : record.streams;
  if (Array.isArray(streams)) {
    return streams.map(fieldsOf).flatMap(({ stream, values }) =>
      listOf(values)
        .map(listOf)
        .map(([time, line]) => ({ line: String(line), labels: fieldsOf(stream), time: String(time) })),
    );
  }
  const { line, timestamp, labels, fields } = record;
  if (typeof line !== "string" || typeof timestamp !== "string") return undefined;
  return [{ line, labels: fieldsOf(labels ?? fields), time: timestamp }];
}

/** Alloy writes a few of an Event's fields, as logfmt or JSON, and leaves the namespace and the time to Loki. */
function eventOf({ line, labels, time }: LokiEntry): unknown {
  const isJson = /^\s*\{/.test(line);
  const own: Fields = isJson ? fieldsOf(JSON.parse(line)) : pairsIn(line.slice(0, LIMITS.messageLength));
  const { kind, name, reason, msg, type, count, sourcecomponent, reportingcontroller, sourcehost } = own;
  if (!kind || !name || !reason || msg === undefined) return line;
  const at = /^\d{19}$/.test(time) ? new Date(Number(time.slice(0, 13))).toISOString() : time;
  return {
    kind: "Event",
    involvedObject: { kind, name, namespace: textOf(labels.namespace) },
    source: { component: sourcecomponent ?? reportingcontroller, host: sourcehost },
    reason,
    message: msg,
    type,
    count: Number(count) || 1,
    lastTimestamp: at,
  };
}

export const loki: Format = {
  matches: (record) => entriesOf(record) !== undefined,
  read(record, origin, collector) {
    const entries = entriesOf(record) ?? [];
    if (entries.length === 0) collector.nothing();
    for (const entry of entries) {
      const cluster = textOf(entry.labels.cluster) || origin.cluster;
      collector.alone(() => collector.inner(eventOf(entry), { ...origin, cluster }));
    }
  },
};
