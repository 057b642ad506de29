import { compareText, groupBy, sortedSet } from "../../core/lists.ts";
import type { RunbookWait } from "../../notify/notice.ts";
import type { ShownIncident } from "../../notify/ports.ts";
import { visibleIn } from "../decisions/reports.ts";
import type { OfferPorts } from "../ports.ts";
import { runStore } from "../rows.ts";
import { isKeptWaiting, type Run, type RunReason } from "../run.ts";
import { approvable } from "./offers.ts";
import { RUN_REASONS } from "./reasons.ts";

const RESUME = "`triage runbooks resume";

/** What lets a run go on, where its reason does not say. */
function waitsFor({ reason, runbook }: Run, isCanaryHere: boolean): string {
  const next: Partial<Record<RunReason, string>> = {
    "awaiting-canary": isCanaryHere ? "" : ", and this runbook's is in another incident or channel",
    "rollout-stopped": `. ${RESUME} ${runbook}\` lets it go on`,
    "breaker-open": `. ${RESUME} ${runbook}\` does that`,
    "fleet-limit": ", until earlier starts are an hour old",
  };
  return RUN_REASONS[reason] + (next[reason] ?? "");
}

/** What one channel's message says in place of a Run button that has gone. */
export async function waitsOn({ table, config }: OfferPorts, shown: ShownIncident): Promise<RunbookWait[] | undefined> {
  const { fingerprint, delivery } = shown;
  const { members, asking } = approvable(config, shown);
  if (asking.length === 0) return undefined;

  const isVisible = visibleIn(members);
  const runs = (await runStore(table, fingerprint).runs.all()).filter(
    (run) => run.incident === delivery.incident && isVisible(run),
  );
  const waits = asking.flatMap(({ name }) => {
    const own = runs.filter(({ runbook }) => runbook === name);
    const started = own.filter(({ outcome }) => outcome === "started");
    const held = own.filter(isKeptWaiting).sort((a, b) => compareText(a.reason, b.reason));
    return [started, ...groupBy(held, ({ reason }) => reason).values()].flatMap((alike): RunbookWait[] => {
      const [first] = alike;
      if (!first) return [];
      const approvedBy = sortedSet(alike.flatMap((run) => run.approvedBy ?? []));
      const why = first.start ? undefined : waitsFor(first, started.length > 0);
      return [{ runbook: name, targets: alike.length, approvedBy, why }];
    });
  });
  return waits.length > 0 ? waits : undefined;
}
