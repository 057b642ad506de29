import { compareText, groupBy } from "../../core/lists.ts";
import { workloadName } from "../../core/names/workload.ts";
import { severityRank } from "../../core/severity.ts";
import { catalogPod } from "../../diagnosis/causes/hint-kit.ts";
import { realUid } from "../../diagnosis/engine/findings/proof.ts";
import { objectId } from "../../diagnosis/engine/signals.ts";
import type { Target } from "../../diagnosis/finding.ts";
import { factsOf, type MatchFacts, matches } from "../../diagnosis/match/match.ts";
import { isOpen, type Member } from "../../incidents/episodes.ts";
import { ownerOf } from "../../notify/policy/owners.ts";
import { isInCluster, specOf } from "../actions/index.ts";
import type { NoAim } from "../actions/spec.ts";
import type { RunbooksConfig } from "../config/schema.ts";
import type { Aim, RunSubject } from "../run.ts";
import { type Reservation, reservationOf } from "./ledger.ts";
import { describeAction, type Runbook, runId } from "./runbook.ts";

/** A failing object that a runbook matches. */
export interface RunCandidate {
  runbook: Runbook;
  target: Target;
  facts: MatchFacts;
  /** Those of the shared thing that is at fault, if one is. */
  owner?: MatchFacts;
  subject: RunSubject;
  reservation: Reservation;
  noAim?: NoAim;
}

/** The object that failed is gone, and the one that has its name has yet to fail. */
const isReplaced = ({ object, proof }: Target): boolean =>
  proof?.uid !== undefined && (realUid(object) ?? proof.uid) !== proof.uid;

export function covers({ match = {}, shippedFor }: Runbook, target: Target, facts: MatchFacts): boolean {
  if (shippedFor && (facts.cause !== shippedFor || !catalogPod(target))) return false;
  return matches(match, facts);
}

/** The canary should be where a mistake costs least. */
const leastAtStakeFirst = (a: Member, b: Member): number =>
  severityRank(a.severity) - severityRank(b.severity) || a.openedAt - b.openedAt || compareText(a.cluster, b.cluster);

function subjectOf(
  runbook: Runbook,
  incident: string,
  member: Member,
  target: Target,
  found?: Aim | NoAim,
): RunSubject {
  const { cluster, fingerprint, cause, severity } = member;
  const uid = target.proof?.uid;
  const workload = target.workload && workloadName(target.workload);
  const aim = found && "from" in found ? found : undefined;
  const whole = found && workload && [workload, aim?.from, aim?.to].join();
  return {
    id: runId(runbook.name, cluster, whole || (uid ?? objectId(target.object))),
    runbook: runbook.name,
    action: describeAction(runbook.action, undefined, aim),
    incident,
    fingerprint,
    cause,
    subject: target.subject,
    severity,
    cluster,
    object: { ...target.object, uid },
    workload,
    node: target.node,
    aim,
  };
}

/** Where one run covers several pods, the first whose UID is known stands for them all. */
export const oneForEachRun = (candidates: RunCandidate[]): RunCandidate[] =>
  [...groupBy(candidates, ({ subject }) => subject.id).values()].flatMap(
    (alike) => alike.find(({ subject }) => subject.object.uid) ?? alike.slice(0, 1),
  );

/** In the order in which they get their turn. */
export function candidatesOf(
  runbook: Runbook,
  incident: string,
  members: readonly Member[],
  config: RunbooksConfig,
): RunCandidate[] {
  const candidates = members
    .filter(isOpen)
    .sort(leastAtStakeFirst)
    .flatMap((member) =>
      member.targets.flatMap((target) => {
        const facts = factsOf(member, target, config);
        if (!target.active || isReplaced(target) || !covers(runbook, target, facts)) return [];
        const found = isInCluster(runbook.action) ? specOf(runbook.action).aim?.(target, member) : undefined;
        const noAim = found && "refusal" in found ? found : undefined;
        const subject = subjectOf(runbook, incident, member, target, found);
        const reservation = reservationOf(subject, target.proof?.since ?? member.lastSeen, member.lastSeen);
        return { runbook, target, facts, owner: ownerOf(member, facts), subject, reservation, noAim };
      }),
    );
  return oneForEachRun(candidates);
}
