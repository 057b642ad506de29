import QuickLRU from "quick-lru";
import { once } from "../../core/once.ts";
import { cleanText, shorten } from "../../core/text/clean.ts";
import { maskCredentials } from "../../core/text/mask.ts";
import type { Details, Diagnosis } from "../signal.ts";
import type { Cause, Clue, Rule, TriedClue } from "./cause.ts";

type Classify = (clue: Clue) => Diagnosis;

interface CauseRule {
  cause: Cause;
  rule: Rule;
}

/** What the event recorder, and kubectl's tables, put before the reporter's own words. */
const LEAD_IN = /^(?:spec\.\w{1,20}\{[\w-]{1,63}\}: )?(?:\(combined from similar events\): )?/;
/** The EKS node agent gives its monitor as the reason, and starts the message with the real one. */
const NODE_MONITORS = new Set(
  ["Kernel", "ContainerRuntime", "Networking", "Storage", "AcceleratedHardware"].map((part) => `${part}Ready`),
);
const LONGEST_MESSAGE = 4096;
const LONGEST_DETAIL = 512;
const REMEMBERED_MESSAGES = 5000;
const REMEMBERED_PER_MESSAGE = 16;

const allows = (wanted: Rule["reason"], value: string): boolean =>
  wanted === undefined || (typeof wanted === "string" ? wanted === value : wanted.includes(value));

/** The rules worth trying for a reason and a kind, in the order in which they win. */
function indexOfRules(causes: readonly Cause[]): (clue: Clue) => CauseRule[] {
  const all = causes
    .toSorted((a, b) => Number(a.symptom ?? false) - Number(b.symptom ?? false))
    .flatMap((cause) => cause.match.map((rule) => ({ cause, rule })));
  const reasons = new Set(all.flatMap(({ rule }) => rule.reason ?? []));
  const kinds = new Set(all.flatMap(({ rule }) => rule.kind ?? []));
  const byKind = once((kind: string) =>
    once((reason: string) => all.filter(({ rule }) => allows(rule.kind, kind) && allows(rule.reason, reason))),
  );
  // Names that no rule has share one entry, so input cannot make the index grow.
  return ({ kind, reason }) => byKind(kinds.has(kind) ? kind : "?")(reasons.has(reason) ? reason : "?");
}

/** The details that a rule reads, or nothing when it does not hold. */
function applyRule(rule: Rule, clue: TriedClue): Details | undefined {
  const match = rule.message?.exec(clue.message);
  if (match === null) return undefined;
  const verdict = rule.when ? rule.when(clue) : true;
  if (!verdict) return undefined;
  return verdict === true ? (match?.groups ?? {}) : { ...match?.groups, ...verdict };
}

function diagnose(cause: Cause, clue: TriedClue, matched: Details): Diagnosis {
  const details: Details = {};
  for (const found of [matched, cause.details?.(clue)]) {
    for (const name in found) {
      const value = found[name];
      if (value) details[name] = cleanText(value, LONGEST_DETAIL);
    }
  }
  const subject = cause.subject?.(details);
  return subject ? { cause: cause.id, subject, details } : { cause: cause.id, details };
}

const sameSetting = (a: Clue, b: Clue): boolean =>
  a.reason === b.reason &&
  a.kind === b.kind &&
  a.warning === b.warning &&
  a.component === b.component &&
  a.container?.name === b.container?.name &&
  a.container?.init === b.container?.init;

/** A fleet repeats itself, so most messages have been seen before. Callers share the answers and must not change them. */
function remembering(classify: Classify): Classify {
  const memo = new QuickLRU<string, { clue: Clue; diagnosis: Diagnosis }[]>({ maxSize: REMEMBERED_MESSAGES });
  return (clue) => {
    const seen = memo.get(clue.message) ?? [];
    const known = seen.find((entry) => sameSetting(entry.clue, clue));
    if (known) return known.diagnosis;
    const diagnosis = classify(clue);
    memo.set(clue.message, [{ clue, diagnosis }, ...seen.slice(0, REMEMBERED_PER_MESSAGE - 1)]);
    return diagnosis;
  };
}

function inOwnWords({ kind, reason, message: written, warning, component, container }: Clue): TriedClue {
  const message = written[0] === "s" || written[0] === "(" ? written.replace(LEAD_IN, "") : written;
  const ownReason = NODE_MONITORS.has(reason) ? /^\w{1,80}(?=: )/.exec(message)?.[0] : undefined;
  let answers: Map<unknown, unknown> | undefined;
  function read<T>(reader: (message: string) => T): T {
    answers ??= new Map();
    if (!answers.has(reader)) answers.set(reader, reader(message));
    return answers.get(reader) as T;
  }
  return { kind, reason: ownReason ?? reason, message, warning, component, container, read };
}

export function createClassifier(causes: readonly Cause[]): Classify {
  const candidatesFor = indexOfRules(causes);
  const unknown = causes.find(({ id }) => id === "unknown");
  const classifyAsWritten: Classify = (written) => {
    const clue = inOwnWords(written);
    for (const { cause, rule } of candidatesFor(clue)) {
      const details = applyRule(rule, clue);
      if (details) return diagnose(cause, clue, details);
    }
    return clue.warning && unknown ? diagnose(unknown, clue, {}) : { cause: "noise", details: {} };
  };
  // A detail that is cut out of a message loses the words by which it would be known for a credential.
  const classify: Classify = (clue) => {
    const diagnosis = classifyAsWritten(clue);
    const message = diagnosis.cause === "noise" ? clue.message : maskCredentials(clue.message);
    return message === clue.message ? diagnosis : classifyAsWritten({ ...clue, message });
  };
  // A routine Event is told by its reason, in less time than looking up its message takes.
  const classifyWarning = remembering(classify);
  return ({ kind, reason, message, warning, component, container }) =>
    (warning ? classifyWarning : classify)({
      kind,
      reason,
      message: shorten(message, LONGEST_MESSAGE),
      warning,
      component,
      container,
    });
}
