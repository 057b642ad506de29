import type { Kinds } from "../../objects/kinds.ts";
import { isConditionRow } from "../describe/conditions.ts";
import { factsIn, identityIn } from "../describe/describe.ts";
import type { EventRow } from "../events/event-row.ts";
import { kindSuggestedBy, selfMention } from "../events/mentions.ts";
import { soundsLikeTrouble } from "../not-understood.ts";
import type { Block } from "../scan.ts";
import { isDescribeField } from "../shapes.ts";
import type { Identity } from "../sighting.ts";
import type { BlockFormat, Output, TextContext } from "./format.ts";

/** What `describe` prints: fields, events or both. A table of events reads as a description with no fields. */
export const description: BlockFormat = { reads: "block", matches: (block) => !block.table, read };

function read(block: Block, { clock, kinds }: TextContext): Output {
  const { fields } = block;
  const subject = subjectOf(block, kinds);
  const events = attributeEvents(block, subject);
  if (fields.length === 0 || !subject.kind) return { isTable: false, sightings: [], events, unread: fields };
  const first = events.find((event) => event.kind === subject.kind);
  const sighting = {
    kind: subject.kind,
    namespace: subject.namespace ?? first?.namespace,
    name: subject.name ?? first?.name,
    facts: factsIn(fields, subject.kind, clock, kinds),
  };
  return { isTable: false, sightings: [sighting], events, unread: block.hasEvents ? [] : strayLines(fields) };
}

/** A description that was cut before its events takes in whatever was pasted below it, such as a log. */
function strayLines(fields: string[]): string[] {
  const end = fields.findLastIndex((line) => isDescribeField(line) || isConditionRow(line) || /^Message: /.test(line));
  return fields.slice(end + 1).filter((line) => soundsLikeTrouble(line) && !line.startsWith("Optional: "));
}

/** The object that a description is about. Its own lines outrank the command, which may be far above it. */
function subjectOf({ command, fields, events }: Block, kinds: Kinds): Identity {
  const own = identityIn(fields, kinds);
  const telling = events.find(kindSuggestedBy);
  const suggested = telling && kindSuggestedBy(telling);
  const kind = own.kind ?? (fields.length > 0 ? (command.kind ?? suggested) : (suggested ?? command.kind));
  const commandFits = !command.kind || command.kind === kind;
  return {
    kind,
    namespace: own.namespace ?? command.namespace,
    name: own.name ?? (commandFits ? command.name : undefined),
  };
}

function attributeEvents({ events, fields, command }: Block, subject: Identity): EventRow[] {
  const isNamed = fields[0]?.startsWith("Name: ") === true;
  const rows = events.map((row) => {
    const kind = row.kind ?? (isNamed ? subject.kind : kindSuggestedBy(row)) ?? subject.kind ?? "Pod";
    return { row, kind, mention: selfMention(row, kind) };
  });
  // A row that names nothing is about the object last named above it, or else the first named below.
  const latest = new Map(rows.toReversed().flatMap(({ kind, mention }) => (mention ? [[kind, mention] as const] : [])));
  return rows.map(({ row, kind, mention }) => {
    if (mention) latest.set(kind, mention);
    if (row.name) {
      const mentioned = mention?.name === row.name ? mention.namespace : undefined;
      return { ...row, namespace: row.namespace ?? mentioned ?? command.namespace };
    }
    if (isNamed && !row.kind)
      return { ...row, kind, name: subject.name, namespace: subject.namespace ?? mention?.namespace };
    const named = latest.get(kind);
    const name = named?.name ?? (kind === (subject.kind ?? kind) ? subject.name : undefined);
    return { ...row, kind, name, namespace: row.namespace ?? named?.namespace ?? subject.namespace };
  });
}
