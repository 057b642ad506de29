import { isDuration, millisecondsOf } from "../../config/duration.ts";
import type { Match } from "../../config/match-schema.ts";
import { didYouMean } from "../../config/nearest.ts";
import { withoutPodName } from "../../config/pod-names.ts";
import { SEVERITIES } from "../../core/severity.ts";
import { blockIfAny, clip, code, textBlock } from "../../notify/sinks/slack/blocks.ts";
import type { SlackMessage } from "../../notify/sinks/slack/port.ts";
import type { SlashCommand } from "./interaction.ts";

const MATCH_KEYS = ["cause", "cluster", "namespace", "workload", "severity", "alert"] as const;
const LONGEST_TEXT = 1000;

const USAGE = {
  status: [["status", "What is open in this channel, worst first."]],
  why: [
    ["why NAMESPACE/WORKLOAD [CLUSTER]", "What was seen of it, and why you were or were not told."],
    ["why node/NAME [CLUSTER]", "The same for a node."],
    ["why CLUSTER", "The same for all that is in a cluster."],
  ],
  ack: [["ack INCIDENT", "Stops its reminders. INCIDENT is an id from status, NAMESPACE/WORKLOAD or a node."]],
  snooze: [["snooze INCIDENT DURATION", "No pings about it here, for up to 7d. The duration off ends a snooze."]],
  approve: [["approve INCIDENT [CODE]", "Shows what a runbook would do, with a code. With that code, approves it."]],
  open: [["open INCIDENT", "Its whole message."]],
  details: [["details INCIDENT", "Each workload in each cluster, with its own commands."]],
  silence: [
    [
      "silence WHAT DURATION REASON",
      `Keeps this channel from being told. WHAT is NAMESPACE/WORKLOAD, or KEY=GLOB for any of ${MATCH_KEYS.join(", ")}. DURATION is like 30m, 2h or 7d.`,
    ],
    ["silence shop/cart cluster=dev-* 2h moving the database", "An example."],
    ["silence end ID", "Ends one that was made in this channel."],
  ],
  silences: [["silences", "The silences that hold here, with their ids."]],
  help: [["help", "This list."]],
} as const;

type Verb = keyof typeof USAGE;
const VERBS = Object.keys(USAGE) as Verb[];

/** Either something to do, or the usage to show, with what was wrong. */
export type Parsed = { command: SlashCommand } | { usage: Verb[]; problem?: string };

/** Slack escapes three characters, and a name copied from a message keeps its backticks. */
const wordsOf = (typed: string): string[] =>
  typed
    .replace(/&(lt|gt|amp);/g, (_, name) => ({ lt: "<", gt: ">" })[name as string] ?? "&")
    .replace(/[`\u200b]/g, "")
    .split(/\s+/)
    .filter(Boolean);

const unquoted = (word: string): string => word.replace(/^["'“‘]+|["'”’]+$/g, "");

/** NAMESPACE/WORKLOAD, or the name of a node or a cluster. */
export const isSubjectName = (word: string): boolean => /^\w[\w.:@/-]{0,316}$/.test(word);

/** The match, or what is wrong with it. */
function matchOf(terms: string[]): Match | string {
  const match: Match = {};
  for (const term of terms) {
    const [, typed = "workload", value = unquoted(term)] = /^(\w+)=(.*)$/.exec(term) ?? [];
    const key = MATCH_KEYS.find((known) => known === typed);
    if (!key) return `"${typed}" is not a key${didYouMean(typed, MATCH_KEYS) || "."}`;
    const globs = unquoted(value)
      .split(",")
      .map((glob) => (key === "workload" ? withoutPodName(glob) : glob));
    if (globs.includes("")) return `${key}= needs a name or a glob.`;
    if (key === "severity" && !globs.every((glob) => SEVERITIES.some((one) => one === glob.replace(/^!/, "")))) {
      return "A severity is info, warning or critical.";
    }
    match[key] = [...[match[key] ?? []].flat(), ...globs];
  }
  return match;
}

function silenceOf(words: string[]): SlashCommand | string {
  if (words[0] === "end")
    return words[1] && words.length === 2 ? { kind: "end-silence", id: words[1] } : "Give one id.";
  const afterTerms = words.findIndex((word) => !/[=/]/.test(word));
  const terms = afterTerms < 0 ? words : words.slice(0, afterTerms);
  if (terms.length === 0) return "Say first what to silence.";
  const match = matchOf(terms);
  if (typeof match === "string") return match;

  const [duration, ...reason] = words.slice(terms.length + (words[terms.length] === "for" ? 1 : 0));
  if (duration === undefined) return "Say for how long.";
  const length = isDuration(duration) ? millisecondsOf(duration) : 0;
  if (length === 0) return `"${duration}" is not a duration.`;
  if (/^\d+[smhd]$/.test(reason[0] ?? "")) return `Write the duration as one word: ${duration}${reason[0]}.`;
  if (reason.length === 0) return "Give a reason, for whoever finds the silence later.";
  return { kind: "silence", match, length, reason: reason.join(" ") };
}

function whyOf(words: string[]): SlashCommand | string {
  // "node worker-1" and "node=worker-1" are both node/worker-1.
  const [workload = "", cluster, ...extra] = words
    .map(unquoted)
    .join(" ")
    .replace(/^(node|cluster)[ =]/, "$1/")
    .split(" ");
  if (!isSubjectName(workload) || extra.length > 0)
    return "Name one workload, as in shop/cart, or a node or a cluster.";
  return { kind: "why", workload, cluster: cluster?.replace(/^cluster=/, "") };
}

function snoozeOf(name: string, words: string[]): SlashCommand | string {
  const [duration, ...extra] = words[0] === "for" ? words.slice(1) : words;
  if (duration === undefined || extra.length > 0) return "Say for how long in one word, such as 2h, or off.";
  const length = isDuration(duration) ? millisecondsOf(duration) : 0;
  return length > 0 || duration === "off" ? { kind: "snooze-named", name, length } : `"${duration}" is not a duration.`;
}

function actionOf(verb: "ack" | "snooze" | "approve" | "open" | "details", words: string[]): SlashCommand | string {
  const [name, ...rest] = words.map(unquoted);
  if (!name || !isSubjectName(name)) return "Name an incident by its id, its workload or its node.";
  if (verb === "snooze") return snoozeOf(name, rest);
  if (rest.length > Number(verb === "approve")) return "Name only one incident.";
  if (verb === "approve") return { kind: verb, name, code: rest[0] };
  return { kind: ({ ack: "ack", open: "show", details: "show-details" } as const)[verb], name };
}

function commandOf(verb: Exclude<Verb, "help">, words: string[]): SlashCommand | string {
  if (verb === "silence") return silenceOf(words);
  if (verb === "why") return whyOf(words);
  if (verb !== "status" && verb !== "silences") return actionOf(verb, words);
  return words.length === 0 ? { kind: verb } : `${verb} takes nothing after it.`;
}

/** Reads what follows `/triage`. */
export function parseCommand(typed: string): Parsed {
  if (typed.length > LONGEST_TEXT) return { usage: VERBS, problem: `That is over ${LONGEST_TEXT} characters long.` };
  const [first = "help", ...words] = wordsOf(typed);
  const verb = VERBS.find((known) => known === first.toLowerCase());
  if (!verb) return { usage: VERBS, problem: `"${first}" is not a command${didYouMean(first, VERBS) || "."}` };
  if (verb === "help") return { usage: VERBS };
  const command = commandOf(verb, words);
  return typeof command === "string" ? { usage: [verb], problem: command } : { command };
}

export function renderUsage(verbs: Verb[], problem?: string): SlackMessage {
  const forms = verbs.flatMap((verb): readonly (readonly [string, string])[] => USAGE[verb]);
  const blocks = forms.map(([form, meaning]) => textBlock(code(`/triage ${form}`), meaning));
  return { text: "How to use /triage", blocks: [...blockIfAny(problem && clip(problem, 300)), ...blocks] };
}
