import { plain } from "../../../core/text/hint.ts";
import { counted, number, sentence } from "../../../core/text/words.ts";
import { isoOrNull } from "../../../core/time.ts";
import type { Listing } from "../../../notify/sinks/slack/answers.ts";
import type { RichText } from "../../../notify/sinks/slack/blocks.ts";
import {
  blockIfAny,
  bold,
  clip,
  code,
  date,
  phrase,
  type SlackBlock,
  textBlock,
  wordsOf,
} from "../../../notify/sinks/slack/blocks.ts";
import type { WhyExplained } from "./explain.ts";
import type { Chain, Link } from "./link.ts";
import { STEPS } from "./link.ts";
import { countWith, verdictOf } from "./verdict.ts";

const SILENT = " is silent or far behind, so nothing new is known of it. It was last heard from ";
const NOTHING =
  "No warning or failing state of it is on record from the last day. Routine events are not kept. Check the name, that its cluster reports (triage clusters), and what could not be read (triage rejected).";

const linkRow = ({ step, words, time }: Link): RichText => [
  bold(`${STEPS[step]}: `),
  phrase(words, 450),
  time !== undefined && [" ", date(time)],
];

function verdictRow(chain: Chain): RichText {
  const { words, time, after = "" } = verdictOf(chain);
  return [clip(words, 450), time !== undefined && [" ", date(time)], `${after}.`];
}

const chainBlock = ({ cluster, links }: Chain): SlackBlock =>
  textBlock(bold(`▸ ${clip(cluster, 100)}`), ...links.map(linkRow));

/** A cluster has too many chains to spell out. */
const briefBlock = (chain: Chain): SlackBlock =>
  textBlock([bold(`▸ ${clip(chain.about, 200)}`), " · ", code(chain.cause), ": ", verdictRow(chain)]);

function clusterAnswer({ subject, reporting, chains, elsewhere }: WhyExplained): RichText {
  const name = code(clip(subject.name, 100));
  if (!reporting && chains.length === 0) return [name, " has never been heard from, or was retired."];
  if (reporting?.silence) return [name, SILENT, date(reporting.heardAt), "."];
  const some = (step: Link["step"], words: string): string =>
    countWith(chains, step) > 0 ? `${number(countWith(chains, step))} ${words}` : "";
  const open = countWith(chains, "opened");
  const counts = [
    `${open > 0 ? counted(open, "problem") : "nothing"} open${elsewhere.length > 0 ? " for this channel" : ""}`,
    some("settling", "waiting to see if it lasts"),
    some("not-settling", "not told"),
    some("ended", "ended"),
  ];
  const heard = reporting?.feed
    ? [" Its last heartbeat came ", date(reporting.heardAt), "."]
    : " No agent reports from it.";
  return [name, `: ${sentence(counts, ", ")}.`, heard];
}

/** The one line that answers the question. */
function answerRow(explanation: WhyExplained): RichText {
  const { subject, cluster, chains, elsewhere, unread } = explanation;
  if (subject.kind === "cluster") return clusterAnswer(explanation);
  const [first] = chains;
  const where = first?.cluster ?? cluster;
  const name = [
    subject.kind === "node" ? "node " : "",
    code(clip(subject.name, 320)),
    where ? ` in ${clip(where, 100)}` : "",
  ];
  if (first)
    return [name, ": ", verdictRow(first), chains.length > 1 ? ` ${number(chains.length - 1)} more below.` : ""];
  const others = clip(elsewhere.join(", "), 300);
  if (others) return [bold("What was seen of "), name, ` is routed to ${others}, and not here. Ask there.`];
  return [bold(unread > 0 ? "Nothing recent was found for " : "Nothing was seen of "), name];
}

function noteOn({ subject, chains, elsewhere, unread }: WhyExplained): string {
  const isCluster = subject.kind === "cluster";
  if (elsewhere.length === 0) return chains.length + unread === 0 && !isCluster ? NOTHING : "";
  return chains.length > 0 || isCluster ? `More of it is routed to ${clip(elsewhere.join(", "), 300)}. Ask there.` : "";
}

function restOf({ subject, chains, unread }: WhyExplained, leftOut: number): string {
  if (subject.kind === "cluster") return leftOut > 0 ? `And ${number(leftOut)} more, which triage why lists.` : "";
  const more = unread + new Set(chains.slice(chains.length - leftOut).map(({ cluster }) => cluster)).size;
  return more > 0 ? `There may be more in ${counted(more, "cluster")}. Add a cluster's name to ask about it.` : "";
}

export function whyListing(explanation: WhyExplained): Listing {
  const { subject, chains } = explanation;
  const [answer, note] = [answerRow(explanation), noteOn(explanation)];
  return {
    title: wordsOf(answer),
    head: [textBlock(answer, note), ...explanation.doubts.map((doubt) => textBlock(clip(doubt, 600)))],
    items: chains.map(subject.kind === "cluster" ? briefBlock : chainBlock),
    foot: (leftOut) => blockIfAny(restOf(explanation, leftOut)),
  };
}

/** As `triage why --json` gives it. The name is under `workload`, `node` or `cluster`. */
export const whyJson = (explanation: WhyExplained): object => ({
  [explanation.subject.kind]: explanation.subject.name,
  answer: wordsOf(answerRow(explanation)),
  chains: explanation.chains.map(({ cluster, cause, about, incident = null, links }) => ({
    cluster,
    cause,
    about,
    incident,
    steps: links.map(({ step, reason, words, time }) => ({
      step,
      reason,
      text: plain(words),
      time: isoOrNull(time),
    })),
  })),
  elsewhere: explanation.elsewhere,
  unread: explanation.unread,
  doubts: explanation.doubts,
});
