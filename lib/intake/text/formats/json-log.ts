// An entry that Kubernetes wrote with `--logging-format=json`, as its text format would have it.

import { jsonIn } from "../../../core/json.ts";
import { fieldsOf, textOf } from "../../fields.ts";

export const JSON_ENTRY = /\{"ts":\d[\d.e+]{0,30},(?:"logger":"[^"]{0,100}",)?"caller":"[^"]{1,200}\.go:\d/;

/** The first releases with this format counted seconds, and later ones count milliseconds. */
const dateOf = (stamp: number): Date => new Date(stamp < 1e11 ? stamp * 1000 : stamp);

function pairOf([key, value]: [string, unknown]): string {
  const { namespace, name } = fieldsOf(value);
  const text = textOf(value) ?? [textOf(namespace), textOf(name)].filter(Boolean).join("/");
  return `${key}=${JSON.stringify(text)}`;
}

/** Any other line comes back as it is. What the journal put before the entry is kept. */
export function inTextFormat(line: string): string {
  const start = line.search(JSON_ENTRY);
  if (start < 0) return line;
  const { ts, caller, msg, v, ...values } = fieldsOf(jsonIn(line.slice(start, line.lastIndexOf("}") + 1)));
  const time = /-(\d\d)-(\d\d)T([\d:.]+)/.exec(dateOf(Number(ts)).toJSON() ?? "");
  if (!time || typeof msg !== "string") return line;
  const pairs = Object.entries(values).map(pairOf);
  // Only an entry with values has its message in quotes.
  const said = pairs.length > 0 ? [JSON.stringify(msg), ...pairs].join(" ") : msg.trim().replace(/[\r\n]/g, " ");
  return `${line.slice(0, start)} E${time[1]}${time[2]} ${time[3]} 0 ${String(caller).split("/").at(-1)}] ${said}`;
}
