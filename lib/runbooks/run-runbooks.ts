import { concurrently } from "../core/concurrently.ts";
import { earliest } from "../core/lists.ts";
import { days, minutes, seconds } from "../core/time.ts";
import { partitionOf } from "../core/work/partition.ts";
import type { Episode } from "../incidents/episodes.ts";
import { readIncident } from "../incidents/read-incident.ts";
import { candidatesOf, oneForEachRun, type RunCandidate } from "./decisions/candidates.ts";
import { awaitsVerdict, withVerdicts } from "./decisions/ledger.ts";
import { placeKey } from "./decisions/precedence.ts";
import { attemptsKey, lastStarts, retryAfter } from "./decisions/retries.ts";
import { type Runbook, runbooksOf } from "./decisions/runbook.ts";
import { hasStarted } from "./decisions/verify.ts";
import { follow } from "./follow/follow.ts";
import { RUNS_KEPT, type RunbookJob } from "./job.ts";
import { keepFixes } from "./keep-fixes.ts";
import type { RunbookPorts } from "./ports.ts";
import { runbookStore, runKey, runStore } from "./rows.ts";
import { isHeld, isKeptWaiting, lastPassOf, type Run, type RunSubject } from "./run.ts";
import { readConditions } from "./start/conditions.ts";
import { consider, stand } from "./start/consider.ts";
import { inheritStop } from "./start/inherited-stops.ts";
import { unlistedCandidates } from "./start/unlisted.ts";
import { tellRuns } from "./tell/tell.ts";

/** In effect, at the next sweep. */
const WHILE_IN_FLIGHT = seconds(2);
/** A guard that lifts wakes nobody. */
const WHILE_HELD = minutes(1);
const WHILE_DRY = minutes(5);

/**
 * Takes these runs a step on, then tells each ledger the verdicts, without which it lets no next wave start.
 * Answers whether one is still owed, as it is for a start that crashed before it was stored.
 */
async function followAll(
  job: RunbookJob,
  some: Run[],
  runbooks: Runbook[],
  episode: Episode | undefined,
): Promise<boolean> {
  const { table, token, now } = job.ports;
  await concurrently(some.filter(hasStarted), (run) => {
    const runbook = runbooks.find(({ name }) => name === run.runbook);
    return follow(job, run, runbook, episode?.members ?? []);
  });
  const all = [...job.runs.values()];
  const incidents = new Set([...all.map(({ incident }) => incident), episode?.record.id ?? ""]);
  let owed = false;
  for (const runbook of runbooks) {
    const account = { incidents, runs: all.filter((run) => run.runbook === runbook.name) };
    await runbookStore(table).ledgers.update(runbook.name, token(), (ledger) => {
      const settled = ledger && withVerdicts(ledger, account, runbook, now());
      owed ||= ledger !== undefined && awaitsVerdict(settled ?? ledger, account);
      return settled;
    });
  }
  return owed;
}

async function considerAll(
  job: RunbookJob,
  runbooks: Runbook[],
  candidates: RunCandidate[],
  episode: Episode,
): Promise<void> {
  const { ports, fingerprint, store, runs } = job;
  const open = candidates.filter(({ subject }) => {
    const run = runs.get(runKey(subject));
    return !run?.start || retryAfter(run) !== undefined;
  });
  if (open.length === 0) return;
  if (open.some(({ subject }) => !runs.has(runKey(subject)))) {
    await runbookStore(ports.table).fingerprints.put(fingerprint, fingerprint, ports.now() + RUNS_KEPT + days(90));
  }
  const [conditions, approvals] = await Promise.all([readConditions(ports, open), store.approvals.all()]);
  for (const runbook of runbooks) {
    const own = open.filter((candidate) => candidate.runbook === runbook);
    if (own.length === 0) continue;
    await inheritStop(job, runbook, own, episode);
    await consider(job, runbook, own, { conditions, approvals, rivals: candidates });
  }
}

const wishOf = (subject: RunSubject): string => `${subject.incident}/${attemptsKey(subject)}/${subject.aim?.to}`;

/** Nothing is known of the `unread` clusters. */
async function withdrawOthers(job: RunbookJob, candidates: RunCandidate[], unread: ReadonlySet<string>): Promise<void> {
  const wanted = new Set(candidates.map(({ subject }) => wishOf(subject)));
  const aimedAt = new Set(candidates.flatMap(({ subject }) => (subject.aim ? placeKey(subject) : [])));
  // A refusal for want of an aim is outdated once there is one.
  const isOutdated = (run: Run): boolean => !run.start && !run.aim && aimedAt.has(placeKey(run));
  const pending = [...job.runs.values()].filter(
    (run) => run.outcome === "awaiting-approval" || run.outcome === "waiting" || isKeptWaiting(run) || isOutdated(run),
  );
  await concurrently(
    pending.filter((run) => !wanted.has(wishOf(run)) && !unread.has(run.cluster)),
    (run) => stand(job, run, { outcome: "withdrawn", reason: "no-longer-needed" }, { approvedBy: run.approvedBy }),
  );
}

const showsOnMessage = (run: Run): boolean =>
  run.outcome === "awaiting-approval" ||
  isHeld(run) ||
  isKeptWaiting(run) ||
  (run.outcome === "started" && Boolean(run.approvedBy));

/** Changes when a message's buttons should, or what it says in their place. */
const onOffer = ({ runs }: RunbookJob): string =>
  [...runs].flatMap(([key, run]) => (showsOnMessage(run) ? key + run.reason : [])).join();

function nextLook({ runs, ports }: RunbookJob, candidates: RunCandidate[]): number | undefined {
  const starts = lastStarts(runs.values());
  const waits = candidates.map(({ runbook, subject }) => {
    const run = runs.get(runKey(subject));
    if (run?.start) return retryAfter(starts.get(attemptsKey(subject)) ?? run) && WHILE_HELD;
    if (run?.reason === "would-start") return undefined;
    if (run?.outcome === "waiting") return WHILE_IN_FLIGHT;
    return runbook.mode === "dry-run" ? WHILE_DRY : WHILE_HELD;
  });
  const inFlight = [...runs.values()].some(({ outcome }) => outcome === "started");
  const wait = inFlight ? WHILE_IN_FLIGHT : earliest(waits);
  return wait && ports.now() + wait;
}

/** One fingerprint's runs: follows those in flight, starts those whose turn has come, and tells each thread. */
export async function runRunbooks(ports: RunbookPorts, fingerprint: string): Promise<number | undefined> {
  const runbooks = runbooksOf(ports.config);
  const store = runStore(ports.table, fingerprint);
  const [stored, incident] = await Promise.all([store.runs.all(), readIncident(ports.table, fingerprint)]);
  const episode = incident.episodes.at(-1);
  const listed = runbooks.flatMap((runbook) =>
    episode ? candidatesOf(runbook, episode.record.id, episode.members, ports.config) : [],
  );

  const pass = lastPassOf(stored) + 1;
  const job: RunbookJob = { ports, fingerprint, store, pass, runs: new Map(stored.map((run) => [runKey(run), run])) };
  const offered = onOffer(job);
  const owed = await followAll(job, stored, runbooks, episode);
  const { candidates: unlisted = [], unread = new Set<string>() } = episode
    ? await unlistedCandidates(job, runbooks, episode)
    : {};
  const candidates = oneForEachRun([...listed, ...unlisted]);
  if (episode) await considerAll(job, runbooks, candidates, episode);
  const justStarted = [...job.runs.values()].filter(
    ({ outcome, history }) => outcome === "started" && history.at(-1)?.pass === pass,
  );
  if (justStarted.length > 0) await followAll(job, justStarted, runbooks, episode);
  await withdrawOthers(job, candidates, unread);

  // Only enqueued: the incident wakes this work item, and Lambda cuts a chain of wake-ups that goes round.
  if (onOffer(job) !== offered)
    await ports.table.enqueue(partitionOf("incident", fingerprint), ports.token(), ports.now());
  const retryAt = episode && (await tellRuns(job, episode));
  await keepFixes(job);
  return earliest([retryAt, nextLook(job, candidates), owed || unread.size > 0 ? ports.now() + WHILE_HELD : undefined]);
}
