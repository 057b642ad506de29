import { CORE_SCHEMA, load, Type, YAMLException } from "js-yaml";
import { type Decoder, UNKNOWN_FORMAT } from "../decoder.ts";
import { completenessOf } from "../formats/list.ts";
import { LIMITS, MIB, TOO_DEEP } from "../limits.ts";
import type { Kinds } from "../objects/kinds.ts";
import { customGroupOf } from "../objects/kinds.ts";
import type { Completeness } from "../observation.ts";
import { completed } from "./excerpt.ts";
import type { DocumentPart } from "./yaml-blocks.ts";

const MERGE = new Type("tag:yaml.org,2002:merge", { kind: "scalar", resolve: (key) => key === "<<" || key === null });
/** Times stay text, and with `json` a repeated key is no error. */
const OPTIONS = { schema: CORE_SCHEMA.extend({ implicit: [MERGE] }), json: true };
const OBJECT_KEY = /^[ -]*(?:apiVersion|involvedObject|containerStatuses):/m;
const LONG_RUN_OF_OPENERS = new RegExp(`(?:[[{] ?|- ){${LIMITS.nesting}}`);

/** Reads one YAML document. False when it has nothing to do with Kubernetes. */
export function readYaml(block: DocumentPart, leadIn: string, decoder: Decoder): boolean {
  const kind = /^kind: (\w+)$/m.exec(block.text)?.[1];
  if (kind && isOfUnusedKind(kind, block.text, decoder.kinds)) return passOver(kind, block, decoder);
  const listKind = kind?.endsWith("List") ? kind : "List";
  // Item by item, a bad one fails alone, and the parser, which needs many times the text's size, holds little.
  const unknown: number[] = [];
  let items = 0;
  const isCutShort = /^ {2}continue: "?\w/m.test(block.text);
  const isUnfiltered = decoder.kinds.keepsSpecs && kind?.endsWith("List") && !isCutShort && !shareALabel(block);
  const listed = isUnfiltered ? completenessOf(block.text.match(/(?<=^[- ] kind: )\w+$/gm) ?? []) : false;
  for (const item of itemsOf(block)) {
    if (decoder.hasGivenUp()) return true;
    items++;
    if (!readPart(item, decoder, (value) => ({ kind: listKind, items: value }), listed)) unknown.push(item.line);
  }
  if (items === 0) return readPart(block, decoder, (value) => completed(value, leadIn));
  if (unknown.length === items) return false;
  for (const line of unknown) decoder.reject(UNKNOWN_FORMAT, line);
  if (isCutShort) decoder.passOver({ what: "partial", name: "list", count: 1 });
  return true;
}

/** As the items of a list do that was asked for with a selector. */
function shareALabel(block: DocumentPart): boolean {
  let shared: string[] | undefined;
  for (const { text } of itemsOf(block)) {
    const labels = /^ {4}labels:\n((?: {6}.*\n){1,64})/m.exec(text)?.[1]?.trimEnd().split("\n") ?? [];
    shared = shared?.filter((label) => labels.includes(label)) ?? labels;
    if (shared.length === 0) return false;
  }
  return true;
}

/** Most of a must-gather is of such kinds, and parsing YAML is slow. */
function isOfUnusedKind(written: string, text: string, kinds: Kinds): boolean {
  const kind = written.replace(/List$/, "");
  const apiVersion = /^apiVersion: ([\w./-]+)$/m.exec(text)?.[1];
  if (!kind || !apiVersion || kind === "Event" || kind === "Status") return false;
  return kinds.kept(kind, apiVersion) === undefined && customGroupOf(apiVersion) === undefined;
}

function passOver(kind: string, block: DocumentPart, decoder: Decoder): boolean {
  const isList = kind.endsWith("List") && /^items:/m.test(block.text);
  const count = isList ? [...itemsOf(block, true)].length : 1;
  decoder.passOver({ what: "kind", name: isList ? kind.replace(/List$/, "") : kind, count });
  return decoder.offer([]);
}

/** An alias is a reference, so a few of them can make a value that is far larger than its text. */
function checkSize(whole: unknown, mostValues: number): void {
  let values = 0;
  (function walk(value: unknown, depth: number): void {
    if (++values > mostValues) throw new Error("its aliases repeat too much");
    if (typeof value !== "object" || value === null) return;
    if (depth >= LIMITS.nesting) throw new Error(TOO_DEEP);
    for (const child of Object.values(value)) walk(child, depth + 1);
  })(whole, 0);
}

function readPart(
  { text, line }: DocumentPart,
  decoder: Decoder,
  shape: (value: unknown) => unknown,
  listed?: Completeness,
): boolean {
  try {
    if (text.length > LIMITS.yamlLength) throw new Error(`one object is larger than ${LIMITS.yamlLength / MIB} MiB`);
    if (LONG_RUN_OF_OPENERS.test(text)) throw new Error(TOO_DEEP);
    const value: unknown = load(text, OPTIONS);
    checkSize(value, text.length + LIMITS.yamlRepeats);
    return decoder.offer(shape(value), line, listed);
  } catch (error) {
    if (!OBJECT_KEY.test(text)) return decoder.offer(undefined, line);
    const { reason, mark } =
      error instanceof YAMLException ? error : { reason: (error as Error).message, mark: undefined };
    decoder.reject(`not valid YAML: ${reason}`, line + Math.min(mark?.line ?? 0, text.split("\n").length - 1));
    return true;
  }
}

/** The items of a list, or of a document that is a sequence. None where an alias may point into another item. */
function* itemsOf({ text, line }: DocumentPart, despiteAliases = false): Generator<DocumentPart> {
  const first = /^(?:items: *\n(?: *(?:#.*)?\n){0,9}|(?<![\s\S]))( *- )/m.exec(text);
  const dash = first?.[1];
  if (!dash || (!despiteAliases && /[:-] \*\w+$/m.test(text))) return;
  const boundary = new RegExp(`\\n(?:${dash}|(?=\\w))`, "g");
  let start = first.index + first[0].length - dash.length;
  let at = line + text.slice(0, start).split("\n").length - 1;
  while (text.startsWith(dash, start)) {
    boundary.lastIndex = start;
    const end = boundary.exec(text)?.index ?? text.length;
    const item = text.slice(start, end);
    yield { line: at, text: item, isYaml: true };
    at += item.split("\n").length;
    start = end + 1;
  }
}
