import { InputError } from "../core/input-error.ts";
import { NOT_PLAIN_ASCII } from "../core/text/clean.ts";
import type { Observation } from "./observation.ts";

export const MIB = 1024 * 1024;

export const LIMITS = {
  queueMessageBytes: MIB,
  /** One file, after gzip is undone. */
  inputBytes: 2048 * MIB,
  /** What has to be held whole: one line of JSON Lines, or a file in any other form but a JSON List. */
  documentLength: 256 * MIB,
  /** One object of a List that is read item by item. */
  itemLength: 32 * MIB,
  /** The files of one archive that are read, which are held together. */
  archiveBytes: 512 * MIB,
  archiveEntries: 100_000,
  yamlLength: 32 * MIB,
  /** Values that aliases may add to one YAML object. */
  yamlRepeats: 1_000_000,
  /** Past this many unreadable parts, an input is given up unless one part in `unreadableShare` can be read. */
  unreadableParts: 100_000,
  unreadableShare: 50,
  /** Pasted text, which costs far more to read than JSON does. */
  textLines: 500_000,
  textLength: 32 * MIB,
  textLineLength: MIB,
  /** Kubernetes JSON shrinks up to about 100 times; only padding does much better. */
  inflation: 500,
  nesting: 64,
  envelopes: 16,
  messageLength: 32_768,
  /** An Event's reason or reporter. */
  wordLength: 128,
  /** Short enough to serve as an object's name, in any script. */
  alertNameLength: 80,
} as const;

/** Names become parts of store keys, which hold 1,024 bytes in all. */
export const NAME_BYTES = { cluster: 200, kind: 63, namespace: 63, name: 253, container: 63, id: 340 } as const;

export const TOO_DEEP = `nested more than ${LIMITS.nesting} levels deep`;

const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\uFFFE\uFFFF]/u;

export function checkName(what: string, name: string | undefined, maxBytes: number): void {
  if (name === undefined || (name.length <= maxBytes && !NOT_PLAIN_ASCII.test(name))) return;
  if (Buffer.byteLength(name) > maxBytes) throw new InputError(`the ${what} is longer than ${maxBytes} bytes`);
  if (UNPRINTABLE.test(name)) throw new InputError(`the ${what} has control characters in it`);
}

export function checkNames(observation: Observation): void {
  const { cluster, object, owner, node } = observation;
  checkName("cluster name", cluster, NAME_BYTES.cluster);
  checkName("kind", object.kind, NAME_BYTES.kind);
  checkName("namespace", object.namespace, NAME_BYTES.namespace);
  checkName("object name", object.name, NAME_BYTES.name);
  checkName("object UID", object.uid, NAME_BYTES.name);
  checkName("owner's kind", owner?.kind, NAME_BYTES.kind);
  checkName("owner's name", owner?.name, NAME_BYTES.name);
  checkName("node name", node, NAME_BYTES.name);
  if (observation.type !== "state") checkName("container name", observation.container?.name, NAME_BYTES.container);
  else for (const { name } of observation.containers ?? []) checkName("container name", name, NAME_BYTES.container);
}

export function checkNesting(value: unknown, depth = 0): void {
  if (typeof value !== "object" || value === null) return;
  if (depth >= LIMITS.nesting) throw new InputError(TOO_DEEP);
  if (Array.isArray(value)) for (const item of value) checkNesting(item, depth + 1);
  else for (const key in value) checkNesting((value as Record<string, unknown>)[key], depth + 1);
}

/** Keeps both ends: a message starts with what failed and ends with why. */
export function shorten(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const half = Math.floor((maxLength - 1) / 2);
  // Through a buffer, because a slice would keep the whole text alive and may end in half a character.
  return Buffer.from(`${text.slice(0, half)}…${text.slice(-half)}`).toString();
}
