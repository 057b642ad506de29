// The first half of a chain: what one cluster's assessment makes of a workload.

import { groupBy, sumOf } from "../../../core/lists.ts";
import { workloadName } from "../../../core/names/workload.ts";
import type { Phrase } from "../../../core/text/hint.ts";
import { counted } from "../../../core/text/words.ts";
import { everyFinding } from "../../../diagnosis/assess/decide.ts";
import { withNamespaceLabels } from "../../../diagnosis/assess/namespace-labels.ts";
import { readCluster } from "../../../diagnosis/assess/read-cluster.ts";
import { loaded } from "../../../diagnosis/assess/tracker.ts";
import { code } from "../../../diagnosis/causes/cause.ts";
import type { Clock, FindingRecord } from "../../../diagnosis/engine/findings/lifecycle.ts";
import { settle } from "../../../diagnosis/engine/findings/settle.ts";
import type { Problem } from "../../../diagnosis/engine/problems/problem.ts";
import { problemsOf } from "../../../diagnosis/engine/problems/problems.ts";
import type { Trouble } from "../../../diagnosis/engine/problems/trouble.ts";
import type { Finding, FindingReason } from "../../../diagnosis/finding.ts";
import { sightingKey } from "../../../diagnosis/sighting-rows.ts";
import { narrow } from "../../../incidents/narrow.ts";
import { targetName } from "../../../runbooks/run.ts";
import { interestIn } from "../../interest.ts";
import type { QuestionPorts } from "../ports.ts";
import type { Link, WhySubject } from "./link.ts";

export interface Assessed {
  finding: Finding;
  /** Absent for what belongs to none, such as a node. */
  workload?: string;
  about: string;
  links: Link[];
}

const MOST_CAUSES = 3;

const REASONS: Record<FindingReason, string> = {
  "waiting-to-settle": "it opens if it lasts until",
  "not-lasting": "this cause often passes by itself, and no report yet shows that it lasts",
  harmless: "it does no harm by itself, and nothing that it explains is failing",
  settled: "it has lasted, and opened",
  "recovery-holding": "it no longer fails, and closes if that holds",
  cleared: "the cluster showed a recovery",
  "no-longer-reported": "the reports stopped, though nothing proved a recovery",
  "arrived-late":
    "its reports were old when they came. From a backlog they are history; from a slow clock they are told once more come",
  "object-gone": "the object is gone, or now fails in another way",
  "explained-by-cause": "its cause was found, and takes its place",
};

export const isSameWorkload = (a: string | undefined, b: string): boolean =>
  a !== undefined && sightingKey(a) === sightingKey(b);

const workloadOfTrouble = ({ object }: Trouble): string | undefined => object.workload && workloadName(object.workload);

function isOf(trouble: Trouble, { kind, name }: WhySubject): boolean {
  const { ref } = trouble.object;
  if (kind === "node") return ref.kind === "Node" && ref.name === name;
  return kind === "cluster" || isSameWorkload(workloadOfTrouble(trouble), name);
}

const causeOf = ({ cause, subject }: Trouble): Phrase => [
  code(cause.id),
  ...(subject ? [" (", code(subject), ")"] : []),
];

/** One pair for each cause: the root's, then the latest symptoms'. */
function sightings(troubles: Trouble[], root: string): Link[] {
  const isRoot = ({ cause }: Trouble): number => Number(cause.id === root);
  const byCause = groupBy(
    troubles.toSorted((a, b) => isRoot(b) - isRoot(a) || b.lastSeen - a.lastSeen),
    ({ cause }) => cause.id,
  );
  return [...byCause.values()].slice(0, MOST_CAUSES).flatMap(([last, ...others]): Link[] => {
    if (!last) return [];
    const count = sumOf([last, ...others], (trouble) => trouble.count);
    const objects = new Set(others.map(({ object }) => object).filter((object) => object !== last.object)).size;
    const { reason } = last.latest;
    const often = count > 0 ? `, ${counted(count, "time")}, last` : ", in its state as of";
    const words = [
      code(reason),
      ` on ${last.object.ref.kind} `,
      code(last.object.ref.name),
      `${objects > 0 ? ` and ${objects} more` : ""}${often}`,
    ];
    return [
      { step: "seen", reason, words, time: last.lastSeen + last.skew },
      { step: "classified", reason: last.cause.id, words: causeOf(last) },
    ];
  });
}

function folding(problems: Problem[], own: Set<Trouble>): Link[] {
  const { root } = problems.find(({ symptoms }) => symptoms.some((symptom) => own.has(symptom))) ?? {};
  if (!root) return [];
  const { ref } = root.object;
  const elsewhere = own.has(root) ? [] : [` on ${ref.kind} `, code(targetName(ref))];
  return [{ step: "folded", reason: root.cause.id, words: [...causeOf(root), ...elsewhere] }];
}

/** A finding that several workloads share may have ended for this one alone. */
function ownPart(finding: Finding, workload: string | undefined): Finding {
  const own = finding.shares.filter((share) => workload && isSameWorkload(share.workload, workload));
  return finding.status === "open" && own.length > 0 ? narrow({ openedAt: 0, ...finding }, own) : finding;
}

function untold(reason: FindingReason, lead = ""): Link {
  const words = `${lead}${REASONS[reason]}`;
  return { step: "not-settling", reason, words: [words], answer: { words: `not told, because ${words}` } };
}

function fate(
  { finding, noticedAt, runs = {} }: FindingRecord,
  workload: string | undefined,
  problems: Problem[],
  clock: Clock,
): Link {
  const { status, reason, activeSince, closedAt } = ownPart(finding, workload);
  if (status === "open") {
    const answer = reason === "recovery-holding" ? { words: REASONS[reason] } : undefined;
    const time = reason === "settled" ? activeSince : undefined;
    return { step: "opened", reason, words: [REASONS[reason]], time, answer };
  }
  // A finding that has closed keeps its old reason while a return settles.
  if (noticedAt !== undefined && finding.status !== "open") {
    const { at, reason: why } = settle(problems, runs, clock);
    if (at === undefined) return untold(why);
    const time = clock.wall + Math.max(0, at - clock.now);
    const answer = { words: "waiting until", time, after: " to see if it lasts" };
    return { step: "settling", reason: why, words: [REASONS[why]], time, answer };
  }
  if (reason === "arrived-late") return untold(reason);
  if (status === "settling") return untold(reason, "it ended before it was worth telling: ");
  const words = `${REASONS[reason]}; ${status} since`;
  return { step: "ended", reason, words: [words], time: closedAt, answer: { words, time: closedAt } };
}

/** Nodes that fail alike share a finding, which stays open for as long as any of them fails. */
function spared(finding: Finding, problems: Problem[], own: Set<Trouble>): Link | undefined {
  const its = problems.filter(({ root, symptoms }) => own.has(root) || symptoms.some((one) => own.has(one)));
  const isFailing = ({ state }: Problem): boolean => state === "failing";
  if (finding.status !== "open" || its.some(isFailing) || !problems.some(isFailing)) return undefined;
  const reason = its.every(({ state }) => state === "cleared") ? "cleared" : "no-longer-reported";
  const words = `${REASONS[reason]}; its incident stays open for others`;
  return { step: "ended", reason, words: [words], answer: { words } };
}

function nameFor([first, ...others]: Trouble[]): string {
  if (!first) return "";
  const more = new Set(others.map(({ object }) => object).filter((object) => object !== first.object)).size;
  const { ref } = first.object;
  return `${ref.kind} ${targetName(ref)}${more > 0 ? ` and ${more} more` : ""}`;
}

/** Decides again what a worker would decide now, and stores nothing. The latest comes first. */
export async function assessedIn(ports: QuestionPorts, cluster: string, subject: WhySubject): Promise<Assessed[]> {
  const read = await readCluster(ports, cluster, interestIn(ports.config));
  if (!read) return [];
  const { state, clock } = read;
  const tracked = loaded(state, ports.catalogue);
  const changes = await withNamespaceLabels(ports, cluster, everyFinding(tracked, tracked.advance(clock).findings));
  const byRoot = groupBy(problemsOf(state, ports.catalogue, clock.now), ({ root }) => root.fingerprint);
  const assessed = changes.flatMap(({ fingerprint, after }): Assessed[] => {
    if (!after) return [];
    const { finding } = after;
    const problems = byRoot.get(fingerprint) ?? [];
    const troubles = problems.flatMap(({ root, symptoms }) => [root, ...symptoms]).filter((one) => isOf(one, subject));
    const byWorkload = groupBy(troubles, (one) =>
      subject.kind === "workload" ? subject.name : (workloadOfTrouble(one) ?? ""),
    );
    return [...byWorkload].map(([name, some]) => {
      const [workload, own] = [name || undefined, new Set(some)];
      const last = (!workload && spared(finding, problems, own)) || fate(after, workload, problems, clock);
      const links = [...sightings(some, finding.cause), ...folding(problems, own), last];
      return { finding, workload, about: workload ?? nameFor(some), links };
    });
  });
  return assessed.sort((a, b) => b.finding.lastSeen - a.finding.lastSeen);
}
