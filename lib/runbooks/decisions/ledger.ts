import { millisecondsOf } from "../../config/duration.ts";
import { digest } from "../../core/digest.ts";
import { days, hours, minutes } from "../../core/time.ts";
import type { RunRefusal } from "../refusals.ts";
import type { Run, RunSubject, Wait } from "../run.ts";
import { retryAfter } from "./retries.ts";
import { actsOnWorkload, type Runbook } from "./runbook.ts";

/** `failed` is as `bad`, until a resume gives its object another try. */
type RunVerdict = "fixed" | "bad" | "failed" | "untouched";

/** One start. Names are digests, to keep the ledger small. */
export interface LedgerEntry {
  run: string;
  incident: string;
  cluster: string;
  workload: string;
  at: number;
  asOf: number;
  /** How many of its incident's runs had been proven when it started. The canary's is 0. */
  wave: number;
  /** Absent while the run is in flight. */
  verdict?: RunVerdict;
}

export interface Strike {
  incident: string;
  at: number;
  /** The run was in another incident of the same fault, where the breaker has counted it. */
  inherited?: boolean;
}

/** A runbook's recent starts. It is one item, so one conditional write checks every limit and spends from it. */
export interface Ledger {
  entries: LedgerEntry[];
  /** Runs that did not help. Each stops its incident's rollout. */
  strikes: Strike[];
  brokenAt?: number;
  /** Runs that had failed by then may be tried again. */
  resumedAt?: number;
}

export const EMPTY_LEDGER: Ledger = { entries: [], strikes: [] };

/** What a run would take from the ledger. `since` and `asOf` are on its cluster's clock. */
export type Reservation = Omit<LedgerEntry, "at" | "wave" | "verdict"> & { since: number };

/** Keeps the item well inside DynamoDB's 400 KB. */
const MOST_ENTRIES = 1500;
const STRIKES_COUNT_FOR = days(1);
const STRIKES_KEPT = days(30);
/** Longer than any worker lives, so a start that has not been stored by then never will be. */
export const ABANDONED_AFTER = minutes(2);

export const entryId = (runId: string): string => runId.slice(0, 16);

export function reservationOf(
  { id, incident, cluster, workload, object }: RunSubject,
  since: number,
  asOf: number,
): Reservation {
  const place = `${cluster}/${workload ?? object.name}`;
  // With no workload there are no siblings: an earlier run here was on this very node, though under another UID.
  const began = workload === undefined ? Number.POSITIVE_INFINITY : since;
  return { run: entryId(id), incident, cluster: digest(cluster), workload: digest(place), since: began, asOf };
}

const inFlight = ({ verdict }: LedgerEntry): boolean => verdict === undefined;
/** Its own reservation, left by a worker that crashed before the start, does not count against a run. */
const othersThan = ({ entries }: Ledger, { run, incident }: Reservation): LedgerEntry[] =>
  entries.filter((entry) => !(entry.run === run && entry.incident === incident && inFlight(entry)));
const provenIn = (entries: LedgerEntry[], incident: string): number =>
  entries.filter((entry) => entry.incident === incident && entry.verdict === "fixed").length;

/** What runs that did not help have brought about. */
export function haltOn({ brokenAt, strikes }: Ledger, incident: string): RunRefusal | undefined {
  if (brokenAt !== undefined) return "breaker-open";
  return strikes.some((strike) => strike.incident === incident) ? "rollout-stopped" : undefined;
}

/** What refuses a run however long it waits its turn. */
export function stopOn(
  ledger: Ledger,
  reservation: Reservation,
  runbook: Runbook,
  now: number,
): RunRefusal | undefined {
  const entries = othersThan(ledger, reservation);
  if (entries.some(({ run, verdict }) => run === reservation.run && verdict !== "untouched")) return "already-run";
  const halt = haltOn(ledger, reservation.incident);
  if (halt) return halt;
  // Pods that were failing side by side each get their turn, but one restart covers them all.
  const covers = ({ asOf }: LedgerEntry): boolean => reservation.since > asOf || actsOnWorkload(runbook);
  const cooling = (entry: LedgerEntry): boolean =>
    entry.workload === reservation.workload &&
    entry.verdict !== "untouched" &&
    now < entry.at + millisecondsOf(runbook.coolDown);
  return entries.some((entry) => cooling(entry) && covers(entry)) ? "cool-down" : undefined;
}

export function limitOn(
  ledger: Ledger,
  reservation: Reservation,
  { limits }: Runbook,
  now: number,
): RunRefusal | undefined {
  const entries = othersThan(ledger, reservation);
  const lastHour = entries.filter(({ at }) => at >= now - hours(1));
  if (lastHour.length >= limits.perHour || entries.length >= MOST_ENTRIES) return "fleet-limit";
  if (lastHour.filter(({ cluster }) => cluster === reservation.cluster).length >= limits.perClusterPerHour)
    return "cluster-limit";
  const sameWorkload = lastHour.filter(({ workload }) => workload === reservation.workload);
  return sameWorkload.length >= limits.perWorkloadPerHour ? "workload-limit" : undefined;
}

/** Waves of 1, 2, 4 and so on, each after the whole of the last. A runbook has one canary out at a time, fleet-wide. */
export function waitOn(ledger: Ledger, reservation: Reservation, { limits }: Runbook): Wait | undefined {
  const entries = othersThan(ledger, reservation);
  const flying = entries.filter(inFlight);
  const proven = provenIn(entries, reservation.incident);
  if (proven === 0 && flying.some(({ wave }) => wave === 0)) return "awaiting-canary";
  const own = flying.filter(({ incident }) => incident === reservation.incident);
  const full = own.length >= Math.min(proven + 1, limits.largestWave) || own.some(({ wave }) => wave !== proven);
  return full || flying.some(({ workload }) => workload === reservation.workload) ? "awaiting-wave" : undefined;
}

export function withEntry(ledger: Ledger, reservation: Reservation, now: number): Ledger {
  const { since: _since, ...entry } = reservation;
  const entries = othersThan(ledger, reservation);
  return { ...ledger, entries: [...entries, { ...entry, at: now, wave: provenIn(entries, reservation.incident) }] };
}

/** Without what no limit looks at any more. */
export function pruned(ledger: Ledger, runbook: Runbook, now: number): Ledger {
  const kept = Math.max(hours(1), millisecondsOf(runbook.coolDown));
  return {
    ...ledger,
    entries: ledger.entries.filter((entry) => now <= entry.at + (inFlight(entry) ? days(1) : kept)),
    strikes: ledger.strikes.filter(({ at }) => now <= at + STRIKES_KEPT),
  };
}

const VERDICTS: Partial<Record<Run["outcome"], RunVerdict>> = {
  fixed: "fixed",
  "no-effect": "bad",
  failed: "bad",
  refused: "untouched",
};

/** All the runs of some incidents, so that an entry of theirs with no started run is known to have none. */
export interface Account {
  incidents: ReadonlySet<string>;
  runs: readonly Run[];
}

export const awaitsVerdict = ({ entries }: Ledger, { incidents }: Account): boolean =>
  entries.some((entry) => inFlight(entry) && incidents.has(entry.incident));

/** The ledger with the verdicts of these runs, or nothing when it has them all. A bad verdict is never taken back. */
export function withVerdicts(
  ledger: Ledger,
  { incidents, runs }: Account,
  runbook: Runbook,
  now: number,
): Ledger | undefined {
  const known = new Map(runs.map((run) => [`${run.incident}/${entryId(run.id)}`, run]));
  const strikes = [...ledger.strikes];
  let changed = false;
  const entries = ledger.entries.flatMap((entry): LedgerEntry[] => {
    const run = known.get(`${entry.incident}/${entry.run}`);
    if (incidents.has(entry.incident) && inFlight(entry) && !run?.start && now > entry.at + ABANDONED_AFTER) {
      changed = true;
      return [];
    }
    const verdict = run?.start && (retryAfter(run) === "resume" ? "failed" : VERDICTS[run.outcome]);
    if (!verdict || !(inFlight(entry) || (entry.verdict === "fixed" && verdict === "bad"))) return [entry];
    changed = true;
    if (verdict === "bad" || verdict === "failed") strikes.push({ incident: entry.incident, at: now });
    return [{ ...entry, verdict }];
  });
  if (!changed) return undefined;
  const broken =
    strikes.filter(({ at, inherited }) => !inherited && at > now - STRIKES_COUNT_FOR).length >= runbook.breakAfter;
  return { ...ledger, entries, strikes, brokenAt: ledger.brokenAt ?? (broken ? now : undefined) };
}

/** Closes the breaker and lifts the stops. Each incident then begins again with a canary; the limits stay spent. */
export function resumed({ entries, strikes }: Ledger, now: number): Ledger {
  const afresh = (entry: LedgerEntry): LedgerEntry => {
    if (entry.verdict === "failed") return { ...entry, verdict: "untouched" };
    const stopped = strikes.some(({ incident }) => incident === entry.incident);
    return entry.verdict === "fixed" && stopped ? { ...entry, verdict: "bad" } : entry;
  };
  return { entries: entries.map(afresh), strikes: [], resumedAt: now };
}
