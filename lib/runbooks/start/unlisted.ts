import { concurrently } from "../../core/concurrently.ts";
import { groupBy, sumOf } from "../../core/lists.ts";
import { minutes } from "../../core/time.ts";
import { onFeedClock, progressNear } from "../../diagnosis/assess/read-cluster.ts";
import { targetOf } from "../../diagnosis/engine/findings/targets.ts";
import type { Problem } from "../../diagnosis/engine/problems/problem.ts";
import { problemsOf } from "../../diagnosis/engine/problems/problems.ts";
import { objectId } from "../../diagnosis/engine/signals.ts";
import { clusterStore, fleetStore } from "../../diagnosis/rows.ts";
import { type Episode, isOpen, type Member } from "../../incidents/episodes.ts";
import { candidatesOf, type RunCandidate } from "../decisions/candidates.ts";
import { isUnfit } from "../decisions/guards.ts";
import { placeOf } from "../decisions/precedence.ts";
import { attemptsKey, lastStarts, retryAfter } from "../decisions/retries.ts";
import { isActedOn, type Runbook } from "../decisions/runbook.ts";
import type { RunbookJob } from "../job.ts";
import type { RunbookPorts } from "../ports.ts";

/** A finding lists this many of its objects. */
const LISTED = 8;
/** Clusters whose signals one look reads. With more, they take turns by the minute. */
const MOST_CLUSTERS = 25;
/** For each runbook and cluster. The next come up as these have their turn. */
const MOST_UNLISTED = 100;

/** `watermark` is the cluster's time. */
export async function readProblems(
  { table, catalogue, now }: RunbookPorts,
  cluster: string,
): Promise<{ problems: Problem[]; watermark: number }> {
  const store = clusterStore(table, cluster);
  const [failures, records, feed] = await Promise.all([
    store.failures.all(),
    store.findings.all(),
    fleetStore(table).feeds.get(cluster),
  ]);
  const watermark = feed?.heartbeat.mark ?? now();
  const { progress } = await progressNear({ table, now }, cluster, failures);
  const signals = { failures: onFeedClock(failures, feed), records, progress };
  return { problems: problemsOf(signals, catalogue, watermark), watermark };
}

const hasUnlisted = (member: Member): boolean =>
  isOpen(member) &&
  member.targets.filter(({ active }) => active).length >= LISTED &&
  sumOf(member.shares, ({ objects }) => objects) > member.targets.length;

async function withUnlistedTargets(ports: RunbookPorts, member: Member): Promise<Member> {
  const { cluster, fingerprint, targets } = member;
  const listed = new Set(targets.map(({ object }) => objectId(object)));
  const failing = (await readProblems(ports, cluster)).problems.filter(
    ({ root, state }) => root.fingerprint === fingerprint && state === "failing" && !listed.has(root.object.id),
  );
  const byObject = groupBy(failing, ({ root }) => root.object.id);
  return {
    ...member,
    targets: [...byObject.values()].flatMap(([problem]) => (problem ? targetOf(cluster, problem) : [])),
  };
}

/** Workloads take turns, and objects that a guard will never pass come last, so that none keeps the others out. */
const nextInLine = (candidates: RunCandidate[]): RunCandidate[] =>
  [...groupBy(candidates, ({ subject }) => placeOf(subject)).values()]
    .flatMap((own) => own.map((candidate, turn) => ({ candidate, turn, unfit: Number(isUnfit(candidate)) })))
    .sort((a, b) => a.unfit - b.unfit || a.turn - b.turn)
    .slice(0, MOST_UNLISTED)
    .map(({ candidate }) => candidate);

/** The failing objects that an incident's members have no room to list, and the clusters that this look leaves out. */
export async function unlistedCandidates(
  { ports, runs }: RunbookJob,
  runbooks: Runbook[],
  { record, members }: Episode,
): Promise<{ candidates: RunCandidate[]; unread: Set<string> }> {
  const full = members.filter(
    (member) => hasUnlisted(member) && isActedOn(ports.config, member.cause, member.symptoms),
  );
  const from = full.length > MOST_CLUSTERS ? (Math.floor(ports.now() / minutes(1)) * MOST_CLUSTERS) % full.length : 0;
  const inTurn = [...full.slice(from), ...full.slice(0, from)];
  const read = await concurrently(inTurn.slice(0, MOST_CLUSTERS), (member) => withUnlistedTargets(ports, member));

  const starts = lastStarts(runs.values());
  const hasTurnLeft = ({ subject }: RunCandidate): boolean => {
    const last = starts.get(attemptsKey(subject));
    return !last || retryAfter(last) !== undefined;
  };
  const candidates = runbooks.flatMap((runbook) =>
    read.flatMap((member) => nextInLine(candidatesOf(runbook, record.id, [member], ports.config).filter(hasTurnLeft))),
  );
  return { candidates, unread: new Set(inTurn.slice(MOST_CLUSTERS).map(({ cluster }) => cluster)) };
}
