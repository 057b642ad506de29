import type { RunCandidate } from "../decisions/candidates.ts";
import { heldBy } from "../decisions/decide.ts";
import { EMPTY_LEDGER, type Ledger, pruned, withEntry } from "../decisions/ledger.ts";
import { definitionOf, isRepeatable } from "../decisions/runbook.ts";
import { isPaused, type RunbookJob, writeUnstarted } from "../job.ts";
import { runbookStore } from "../rows.ts";
import type { RunStanding } from "../run.ts";
import { type Turns, takeTurn } from "./turns.ts";

/**
 * Spends from the ledger, takes the object's turn, then stores the start; only a stored start is ever carried out.
 * A crash in between wastes a little of the limit, and never exceeds it. `held` says why it did not start.
 */
export async function start(
  job: RunbookJob,
  candidate: RunCandidate,
  turns: Turns,
  approvedBy: string | undefined,
): Promise<{ held?: RunStanding; detail?: string; ledger?: Ledger }> {
  const { ports } = job;
  const { runbook, subject, reservation } = candidate;
  if (await isPaused(ports, runbook.name)) return { held: { outcome: "refused", reason: "paused" } };

  const at = ports.now();
  let held: RunStanding | undefined;
  const { ledgers } = runbookStore(ports.table);
  const ledger = await ledgers.update(runbook.name, ports.token(), (stored = EMPTY_LEDGER) => {
    const current = pruned(stored, runbook, at);
    held = heldBy(current, candidate, at);
    return held ? undefined : withEntry(current, reservation, at);
  });
  if (!ledger) return { held };
  const hold = await takeTurn(job, candidate, turns, at);
  if (hold) return { held: { outcome: "refused", reason: hold.reason }, detail: hold.detail, ledger };

  const standing: RunStanding = { outcome: "started", reason: ledger.entries.at(-1)?.wave === 0 ? "canary" : "wave" };
  const begun = { at, asOf: reservation.asOf, definition: definitionOf(runbook), repeatable: isRepeatable(runbook) };
  await writeUnstarted(job, { ...subject, approvedBy, start: begun }, standing, at);
  return { ledger };
}
