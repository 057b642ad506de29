// A million Events as objects fill most of a gigabyte, which the garbage collector then walks again and again.

import type { ObjectRef } from "../../../core/names/objects.ts";
import type { EventObservation } from "../../../intake/observation.ts";

/** Events as bytes outside the heap, which threads share. Each is known by its index. */
export interface PackedEvents {
  pages: EventPage[];
  words: (string | undefined)[];
}

export interface EventPacker {
  packed: PackedEvents;
  /** Nothing for an Event that would not come back the same. */
  add(event: EventObservation): number | undefined;
}

export interface EventReader {
  get(index: number): EventObservation;
  /** These two cost far less than `get`. */
  clusterOf(index: number): string;
  lastSeenOf(index: number): number;
}

// An Event is a row of numbers. Words that a fleet repeats are numbered. The rest is two texts: its object's name
// and UID, then its own id and message. A cluster's Events come in runs about one object, of which the first has it.
const [CLUSTER, KIND, NODE, CONTAINER, REASON, COMPONENT, OWNER_KIND, OWNER, LABELS] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const [FLAGS, COUNT, TEXT_START, OBJECT_END, TEXT_END, NAME_LENGTH, ID_LENGTH] = [9, 10, 11, 12, 13, 14, 15];
const [NAMESPACE, FIRST_OF_RUN] = [16, 17];
const ROW_LENGTH = 18;
/** Nearly every id starts with its object's namespace and name, which are then left out. */
const [WARNING, INIT_CONTAINER, SHORT_ID] = [1, 2, 4];

const ROWS_PER_PAGE = 16_384;
const TEXT_BYTES_PER_PAGE = 4 * 1024 * 1024;
const MOST_BYTES_PER_CHARACTER = 3;
const MOST_COUNT = 2 ** 32 - 1;
const HALF_A_CHARACTER = /\p{Cs}/u;
const REMEMBERED_OBJECTS = 2000;

interface EventPage {
  rows: Uint32Array;
  /** First and last seen. */
  times: Float64Array;
  text: Buffer;
  textEnd: number;
  /** Rows that are in use. */
  size: number;
}

function newPage(textBytes: number): EventPage {
  const [timesAt, textAt] = [ROWS_PER_PAGE * ROW_LENGTH * 4, ROWS_PER_PAGE * (ROW_LENGTH * 4 + 16)];
  const block = new SharedArrayBuffer(textAt + textBytes);
  return {
    rows: new Uint32Array(block, 0, ROWS_PER_PAGE * ROW_LENGTH),
    times: new Float64Array(block, timesAt, ROWS_PER_PAGE * 2),
    text: Buffer.from(block, textAt),
    textEnd: 0,
    size: 0,
  };
}

const startOfId = ({ namespace, name }: ObjectRef): string => `${namespace}/${name}`;

const isSameObject = (a: ObjectRef, b: ObjectRef): boolean =>
  a.name === b.name && a.uid === b.uid && a.kind === b.kind && a.namespace === b.namespace;

export function eventPacker(): EventPacker {
  const words: (string | undefined)[] = [undefined];
  const numbers = new Map<string, number>();
  const pages: EventPage[] = [];
  /** By the number of its cluster. */
  const runs = new Map<number, { object: ObjectRef; first: number }>();

  function numberOf(word: string | undefined): number {
    if (word === undefined) return 0;
    const known = numbers.get(word);
    if (known !== undefined) return known;
    numbers.set(word, words.length);
    return words.push(word) - 1;
  }

  function pageWithRoom(bytes: number): EventPage {
    const last = pages.at(-1);
    if (last && last.size < ROWS_PER_PAGE && last.textEnd + bytes <= last.text.length) return last;
    const page = newPage(Math.max(bytes, TEXT_BYTES_PER_PAGE));
    pages.push(page);
    return page;
  }

  function add(event: EventObservation): number | undefined {
    const { object, owner, container, labels } = event;
    const cluster = numberOf(event.cluster);
    const last = runs.get(cluster);
    const run = last && isSameObject(last.object, object) ? last : undefined;
    const start = startOfId(object);
    const id = event.id.startsWith(start) ? event.id.slice(start.length) : event.id;
    const [about, said] = [run ? "" : object.name + (object.uid ?? ""), id + event.message];
    const isUnusual = event.uncounted !== undefined || event.count > MOST_COUNT || object.uid === "";
    if (isUnusual || HALF_A_CHARACTER.test(about) || HALF_A_CHARACTER.test(said)) return undefined;

    const page = pageWithRoom((about.length + said.length) * MOST_BYTES_PER_CHARACTER);
    const { rows, times, text } = page;
    const slot = page.size++;
    const row = slot * ROW_LENGTH;
    const index = (pages.length - 1) * ROWS_PER_PAGE + slot;
    if (!run) runs.set(cluster, { object, first: index });
    rows[row + FIRST_OF_RUN] = run?.first ?? index;
    rows[row + CLUSTER] = cluster;
    rows[row + NAMESPACE] = numberOf(object.namespace);
    rows[row + KIND] = numberOf(object.kind);
    rows[row + NODE] = numberOf(event.node);
    rows[row + CONTAINER] = numberOf(container?.name);
    rows[row + REASON] = numberOf(event.reason);
    rows[row + COMPONENT] = numberOf(event.component);
    rows[row + OWNER_KIND] = numberOf(owner?.kind);
    rows[row + OWNER] = numberOf(owner?.name);
    rows[row + LABELS] = numberOf(labels && JSON.stringify(labels));
    rows[row + FLAGS] =
      (event.warning ? WARNING : 0) | (container?.init ? INIT_CONTAINER : 0) | (id === event.id ? 0 : SHORT_ID);
    rows[row + COUNT] = event.count;
    rows[row + TEXT_START] = page.textEnd;
    rows[row + OBJECT_END] = page.textEnd += run ? 0 : text.write(about, page.textEnd);
    rows[row + TEXT_END] = page.textEnd += text.write(said, page.textEnd);
    rows[row + NAME_LENGTH] = object.name.length;
    rows[row + ID_LENGTH] = id.length;
    times[slot * 2] = event.firstSeen;
    times[slot * 2 + 1] = event.lastSeen;
    return index;
  }

  return { packed: { pages, words }, add };
}

export function eventReader({ words, ...packed }: PackedEvents): EventReader {
  // A Buffer reaches another thread as a plain array of bytes.
  const pages = packed.pages.map(({ text, ...page }) => ({ ...page, text: Buffer.from(text.buffer, text.byteOffset) }));
  const objects = new Map<string, ObjectRef>();
  let run: { first: number; object: ObjectRef } | undefined;
  const pageOf = (index: number): EventPage => pages[Math.floor(index / ROWS_PER_PAGE)] as EventPage;
  const field = (index: number, column: number): number =>
    pageOf(index).rows[(index % ROWS_PER_PAGE) * ROW_LENGTH + column] as number;
  const word = (index: number, column: number): string | undefined => words[field(index, column)];
  const textOf = (index: number, from: number, to: number): string =>
    pageOf(index).text.toString("utf8", field(index, from), field(index, to));
  const time = (index: number, column: 0 | 1): number =>
    pageOf(index).times[(index % ROWS_PER_PAGE) * 2 + column] as number;
  const clusterOf = (index: number): string => word(index, CLUSTER) as string;

  /** An object's Events share one reference, since every stored signal keeps it. */
  function objectOf(index: number): ObjectRef {
    const namespace = word(index, NAMESPACE);
    const about = textOf(index, TEXT_START, OBJECT_END);
    const [kind, length] = [word(index, KIND) as string, field(index, NAME_LENGTH)];
    const known = objects.get(about);
    if (known?.kind === kind && known.namespace === namespace && known.name.length === length) return known;
    const object = { kind, namespace, name: about.slice(0, length), uid: about.slice(length) || undefined };
    if (objects.size >= REMEMBERED_OBJECTS) objects.clear();
    objects.set(about, object);
    return object;
  }

  function get(index: number): EventObservation {
    const first = field(index, FIRST_OF_RUN);
    if (run?.first !== first) run = { first, object: objectOf(first) };
    const { object } = run;
    const said = textOf(index, OBJECT_END, TEXT_END);
    const flags = field(index, FLAGS);
    const owner = word(index, OWNER);
    const labels = word(index, LABELS);
    const container = word(index, CONTAINER);
    return {
      type: "event",
      cluster: clusterOf(index),
      id: (flags & SHORT_ID ? startOfId(object) : "") + said.slice(0, field(index, ID_LENGTH)),
      object,
      owner: owner === undefined ? undefined : { kind: word(index, OWNER_KIND) as string, name: owner },
      labels: labels && JSON.parse(labels),
      node: word(index, NODE),
      container: container === undefined ? undefined : { name: container, init: (flags & INIT_CONTAINER) !== 0 },
      warning: (flags & WARNING) !== 0,
      reason: word(index, REASON) as string,
      message: said.slice(field(index, ID_LENGTH)),
      component: word(index, COMPONENT) as string,
      count: field(index, COUNT),
      firstSeen: time(index, 0),
      lastSeen: time(index, 1),
    };
  }

  return { get, clusterOf, lastSeenOf: (index) => time(index, 1) };
}
