import { digest } from "../../core/digest.ts";
import { compareText, groupBy } from "../../core/lists.ts";
import { days, hours } from "../../core/time.ts";
import { isOpen, type Member } from "../../incidents/episodes.ts";
import type { Offer } from "../../notify/notice.ts";
import type { ShownIncident } from "../../notify/ports.ts";
import type { RunbooksConfig } from "../config/schema.ts";
import { candidatesOf } from "../decisions/candidates.ts";
import { approvalFor, standingOf } from "../decisions/decide.ts";
import { outranked, placeOf } from "../decisions/precedence.ts";
import { visibleIn } from "../decisions/reports.ts";
import { coversCause, definitionOf, describeAction, type Runbook, runbooksOf } from "../decisions/runbook.ts";
import type { OfferPorts } from "../ports.ts";
import { runbookStore, runStore } from "../rows.ts";
import { isHeld, type RunSubject, targetName } from "../run.ts";
import { readConditions, readLedger } from "../start/conditions.ts";

/** As many as a message can name. The rest are offered once these are approved. */
const MOST_TARGETS = 20;
/** A button with an aim says what it does to each target, so one click may cover a fleet. */
const MOST_WITH_ONE_AIM = 1000;
/** A button is renewed this often, and works for as long again. */
const RENEWAL = hours(12);

async function offer(
  ports: OfferPorts,
  { fingerprint, delivery: { incident, channel } }: ShownIncident,
  runbook: Runbook,
  awaiting: RunSubject[],
): Promise<Offer> {
  const aim = awaiting[0]?.aim;
  const subjects = awaiting.slice(0, aim ? MOST_WITH_ONE_AIM : MOST_TARGETS);
  const expiresAt = (Math.floor(ports.now() / RENEWAL) + 2) * RENEWAL;
  const runs = subjects.map(({ id }) => id);
  const stored = {
    runbook: runbook.name,
    definition: definitionOf(runbook),
    fingerprint,
    incident,
    channel,
    runs,
    expiresAt,
  };
  const id = digest(JSON.stringify(stored), 24);
  const { offers } = runbookStore(ports.table);
  if (!(await offers.get(id))) await offers.put(id, stored, expiresAt + days(7));
  const targets = subjects.map(({ cluster, object, workload }) => ({
    cluster,
    name: targetName(object),
    ...(aim && { workload }),
  }));
  return { id, runbook: runbook.name, label: describeAction(runbook.action, targets.length, aim), targets, expiresAt };
}

/** The members that a channel may act on, and the runbooks that would ask for approval about them. */
export function approvable(config: RunbooksConfig, shown: ShownIncident): { members: Member[]; asking: Runbook[] } {
  const members = shown.members.filter((member) => isOpen(member) && !member.handled);
  const asking = runbooksOf(config)
    .filter(({ mode }) => mode === "approve")
    .filter((runbook) => members.some(({ cause, symptoms }) => coversCause(runbook, cause, symptoms)));
  return { members, asking };
}

/** The buttons of one channel's message. Each is stored before it is shown, and covers only that channel's members. */
export async function offersFor(ports: OfferPorts, shown: ShownIncident): Promise<Offer[] | undefined> {
  const { table, config } = ports;
  const { incident } = shown.delivery;
  const { members, asking } = approvable(config, shown);
  if (asking.length === 0) return undefined;

  const store = runStore(table, shown.fingerprint);
  const candidates = runbooksOf(config).flatMap((runbook) => candidatesOf(runbook, incident, members, config));
  const [conditions, approvals, runs] = await Promise.all([
    readConditions(ports, candidates),
    store.approvals.all(),
    store.runs.all(),
  ]);
  const nearby = groupBy(candidates, ({ subject }) => placeOf(subject));
  const taken = new Set(runs.flatMap((run) => (run.start || (isHeld(run) && run.incident === incident) ? run.id : [])));
  const listed = new Set(candidates.map(({ subject }) => subject.id));
  const isVisible = visibleIn(members);
  const offers: Offer[] = [];
  for (const runbook of asking.filter(({ name }) => !conditions.isPaused(name))) {
    const ledger = await readLedger(ports, runbook);
    const awaiting = candidates.filter((candidate) => {
      if (candidate.runbook.name !== runbook.name || taken.has(candidate.subject.id)) return false;
      const hold = outranked(candidate, nearby.get(placeOf(candidate.subject)) ?? []);
      const approval = approvalFor(approvals, candidate);
      return standingOf(candidate, { conditions, ledger, approval, hold })?.outcome === "awaiting-approval";
    });
    // New tries, and objects that the members have no room to list, are known only from their runs.
    const others = runs
      .filter((run) => run.runbook === runbook.name && run.incident === incident && !listed.has(run.id))
      .filter((run) => run.outcome === "awaiting-approval" && isVisible(run))
      .filter((subject) => (approvalFor(approvals, { runbook, subject })?.until ?? 0) <= conditions.now)
      .sort((a, b) => compareText(a.id, b.id));
    const subjects = [...awaiting.map(({ subject }) => subject), ...others];
    const byAim = [...groupBy(subjects, ({ aim }) => aim?.words ?? "").values()].sort((a, b) => b.length - a.length);
    for (const alike of byAim) offers.push(await offer(ports, shown, runbook, alike));
  }
  return offers.length > 0 ? offers : undefined;
}
