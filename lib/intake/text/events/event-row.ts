import type { ContainerRef } from "../../../core/names/objects.ts";
import type { Kinds } from "../../objects/kinds.ts";
import { WHEN } from "../times.ts";

/** One event as printed. Times are still text: an age or a date. */
export interface EventRow {
  namespace?: string;
  /** As it was written, until the scan ends. */
  kind?: string;
  name?: string;
  /** The Event's own name, which only wide and old tables show. */
  eventName?: string;
  container?: ContainerRef;
  warning: boolean;
  reason: string;
  message: string;
  component: string;
  host?: string;
  count: number;
  uncounted?: boolean;
  first?: string;
  last?: string;
}

const TYPE = "(?<type>Normal|Warning)";
const REASON = String.raw`(?<reason>[A-Za-z][\w.:/-]*)`;
const NAMESPACE = "(?:(?:ADDED|MODIFIED) )?(?:(?<namespace>[a-z0-9][a-z0-9-]*) )??";
const SERIES = String.raw`(?<last>${WHEN})(?: \(x(?<count>\d{1,9}) over (?<first>${WHEN})\))?`;
const PATH = String.raw`(?:(?<path>spec\.\w+\{[^ }]*\}|implicitly required container \w+):? )?`;
const OLD_SOURCE = String.raw`(?<source>\{[^}]{0,300}\}|[^ ,]+, \S+|\S+)`;
const COUNT = String.raw`(?<count>\d{1,9})`;
const REST = "(?: (?<rest>.*))?$";
const WELL_FORMED_REASON =
  "(?<reason>(?:[A-Z]+[a-z]+){2}[A-Za-z]*|Failed|Unhealthy|Evicted|Scheduled|Pulling|Pulled|Created|Started|Killing)";

const layout = (source: string): RegExp => new RegExp(`^${source}${REST}`);

/** `describe` since 1.8. */
const DESCRIBED = layout(
  String.raw`${TYPE} (?<reason>[A-Z][\w.:/-]*(?: [A-Za-z]+){0,3}?|info|error|[a-z]+[A-Z]\w*) ${SERIES}`,
);
/** `get events` since 1.11, and `kubectl events`. */
const LISTED = layout(`${NAMESPACE}${SERIES} ${TYPE} ${REASON}`);
/** `get events` before 1.11. */
const OLD_LISTED = layout(
  `${NAMESPACE}(?<last>${WHEN}) (?<first>${WHEN}) ${COUNT} (?<name>[a-z0-9][\\w.:-]*) ` +
    `(?<kind>(?!Normal |Warning )[A-Z][A-Za-z]+) ${PATH}(?:${TYPE} )?${REASON}(?= [{a-z]|$)`,
);
/** `describe` before 1.8. */
const OLD_DESCRIBED = layout(`(?<first>${WHEN}) (?<last>${WHEN}) ${COUNT} ${OLD_SOURCE} ${PATH}(?:${TYPE} )?${REASON}`);
/** A row that someone shortened by hand, or that another tool printed without its age. */
const AGELESS = layout(`${TYPE} ${WELL_FORMED_REASON}:?(?= )`);

const OBJECT = /^(?<kind>[A-Za-z][\w.]*)(?:\/(?<name>\S*))?(?: (?<rest>.*))?$/;
const WIDE_TAIL = new RegExp(String.raw` (?<first>${WHEN}) ${COUNT} (?<eventName>\S+\.[0-9a-f]{8,20})$`);
const LEADING_PATH = new RegExp(`^${PATH}`);
/** `{kubelet n1}`, a provisioner with its pod and identity, `kubelet, n1`, or one word. */
const SOURCE =
  /^(?:\{[^}]{0,300}\}|[\w./-]+ [\w.-]+ [\da-f]{8}-[\da-f-]{27}|[\w./-]+, [\w.:-]+|[\w./-]+(?::[\w./-]+)?)(?= |$)/;
const COMPONENT_LIKE = /controller|operator|scheduler|manager|provisioner|autoscaler|kubelet/i;
/** How a message can begin in lower case, which tells it from the source column when that is empty. */
const MESSAGE_WORD =
  /^(?:pod|pods|no|node|nodes|failed|error|unable|waiting|skip|running|persistentvolumeclaim|network|invalid|missing|cannot|create|delete|the|pulling)$/;

export type Groups = Partial<Record<string, string>>;

const LAYOUTS = [DESCRIBED, LISTED, OLD_LISTED, OLD_DESCRIBED, AGELESS];
/** Every layout has a type or a count, and most lines have neither. */
const TYPE_OR_COUNT = /Normal |Warning | \d+ /;

export const startsEventRow = (line: string): boolean =>
  TYPE_OR_COUNT.test(line) && LAYOUTS.some((pattern) => pattern.test(line));

/** Reads a row, its continuation lines joined to it, by the shape of its cells rather than by their positions. */
export function eventRowOf(line: string, kinds: Kinds): EventRow | undefined {
  const described = DESCRIBED.exec(line)?.groups;
  if (described) return rowOf({ ...described, ...takeSource(described.rest) });
  const listed = LISTED.exec(line)?.groups;
  if (listed) return listedRow(listed);
  const old = OLD_LISTED.exec(line)?.groups;
  if (old) return oldListedRow(old);
  const oldDescribed = OLD_DESCRIBED.exec(line)?.groups;
  if (oldDescribed) return rowOf(oldDescribed);
  const ageless = AGELESS.exec(line)?.groups;
  if (!ageless) return undefined;
  const namesObject = kinds.spelt(/^(\w+)\//.exec(ageless.rest ?? "")?.[1] ?? "") !== undefined;
  return namesObject ? listedRow(ageless) : rowOf({ ...ageless, ...takeSource(ageless.rest) });
}

function listedRow(cells: Groups): EventRow {
  const object = OBJECT.exec(cells.rest ?? "")?.groups ?? {};
  // Versions 1.11 to 1.13 print a kind with no name. Any other lone word begins the message.
  if (object.name === undefined && !/^[A-Z]/.test(object.kind ?? "")) return rowOf(cells);
  const rest = object.rest ?? "";
  const tail = WIDE_TAIL.exec(rest);
  const body = takePath(rest.slice(0, tail?.index));
  const hasSource = tail !== null || /^kubelet, /.test(body.rest ?? "");
  const name = object.name || tail?.groups?.eventName?.replace(/\.[0-9a-f]+$/, "");
  const { namespace, type, reason, last } = cells;
  const { first = cells.first, count = cells.count, eventName } = tail?.groups ?? {};
  const { source, rest: said } = hasSource ? takeSource(body.rest) : body;
  const { kind } = object;
  const row = rowOf({
    namespace,
    kind,
    name,
    eventName,
    path: body.path,
    type,
    reason,
    source,
    rest: said,
    count,
    first,
    last,
  });
  // `kubectl events` shows every repeat, and writes `Pod/name`. `get events` shows none unless it is wide.
  const showsRepeats = row.first !== undefined || (object.name !== undefined && /^[A-Z]/.test(object.kind ?? ""));
  if (!showsRepeats) row.uncounted = true;
  return row;
}

function oldListedRow(cells: Groups): EventRow {
  const name = cells.name?.replace(/\.[0-9a-f]{16}$/, "");
  return rowOf({ ...cells, ...takeSource(cells.rest), name, eventName: name === cells.name ? undefined : cells.name });
}

function takePath(text = ""): Groups {
  const found = LEADING_PATH.exec(text);
  return { path: found?.groups?.path, rest: text.slice(found?.[0].length) };
}

function takeSource(text = ""): Groups {
  const source = SOURCE.exec(text)?.[0] ?? "";
  const isSource = (/^[a-z{]/.test(source) || COMPONENT_LIKE.test(source)) && !MESSAGE_WORD.test(source);
  return isSource ? { source, rest: text.slice(source.length + 1) } : { rest: text };
}

export function rowOf(cells: Groups): EventRow {
  const { path = cells.path, rest: message = "" } = takePath(cells.rest);
  const [component = "", host] = (cells.source ?? "").split(/[{}, ]+/).filter(Boolean);
  const container = /^spec\.(\w+)\{(.+)\}$/.exec(path ?? "");
  const reason = cells.reason ?? "";
  return {
    namespace: cells.namespace,
    kind: cells.kind,
    name: cells.name,
    eventName: cells.eventName,
    container: container ? { name: container[2] ?? "", init: container[1] === "initContainers" } : undefined,
    // Events had no type before 1.2.
    warning: cells.type ? cells.type !== "Normal" : /fail|unhealthy|backoff/i.test(reason),
    reason,
    message,
    component,
    host,
    count: Math.max(1, Number(cells.count ?? 1)),
    first: cells.first,
    last: cells.last,
  };
}
