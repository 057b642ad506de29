import type { WorkerPorts } from "../../core/ports.ts";
import { minutes } from "../../core/time.ts";
import { fleetStore } from "../../diagnosis/rows.ts";
import type { Action, ActionResult } from "../../intake/action.ts";
import type { InClusterAction } from "../actions/index.ts";
import type { Started } from "../decisions/verify.ts";
import type { Agents } from "../ports.ts";
import { actionStore, type Queued } from "../rows.ts";
import type { CancelReason, RunStep } from "../run.ts";
import { effectUnknown, refusedFor } from "../run.ts";
import { QUEUED_KEPT } from "./action-queue.ts";

const SHORTEST_WAIT = minutes(5);
/** Heartbeats that may pass before an action is too old to hand out. */
const CHANCES = 3;

async function enqueue(ports: WorkerPorts, run: Started, config: InClusterAction): Promise<RunStep | undefined> {
  const { id, runbook, cluster, cause, subject, object, start, fingerprint } = run;
  const aim = run.aim && { from: run.aim.from, to: run.aim.to };
  const every = (await fleetStore(ports.table).feeds.get(cluster))?.heartbeat.every ?? 0;
  const expiresAt = start.at + Math.max(SHORTEST_WAIT, CHANCES * every);
  if (!object.uid) return refusedFor("no-uid");
  if (ports.now() >= expiresAt) return refusedFor("expired");
  const target = { object: { ...object, uid: object.uid }, cause, subject };
  const action: Action = { id, runbook, ...config, ...(aim && { aim }), ...target, expiresAt };
  const { queued } = actionStore(ports.table, cluster);
  await queued.claim(id, { action, fingerprint }, ports.token(), expiresAt + QUEUED_KEPT);
  return undefined;
}

function stepAfter(result: ActionResult, now: number): RunStep {
  if (result.outcome === "done") return { start: { doneAt: now }, detail: result.detail };
  const { id: _id, detail, ...standing } = result;
  return { standing, detail };
}

/** Wins against the gateway or loses to it, so an action that is withdrawn was never handed out. */
async function withdraw(
  ports: WorkerPorts,
  { cluster, id }: Started,
  { action }: Queued,
  reason: CancelReason | "not-collected",
): Promise<RunStep | undefined> {
  const withdrawn = await actionStore(ports.table, cluster).queued.update(
    id,
    ports.token(),
    (stored) => (stored && stored.handedAt === undefined ? { ...stored, withdrawn: true } : undefined),
    action.expiresAt + QUEUED_KEPT,
  );
  return withdrawn && refusedFor(reason);
}

const follow: Agents["follow"] = async (ports, run, wanted) => {
  const queued = await actionStore(ports.table, run.cluster).queued.get(run.id);
  const now = ports.now();
  const cancelled = queued?.handedAt === undefined ? await wanted?.checkCancelled() : undefined;
  // The gateway holds an action through a pause, so a short one does not cost the object its turn.
  const stopped = cancelled !== undefined && cancelled !== "paused";
  if (!queued) {
    if (!wanted && run.start.calls) return { standing: { outcome: "failed", reason: "runbook-changed" } };
    if (!wanted) return refusedFor("no-longer-covered");
    return stopped ? refusedFor(cancelled) : enqueue(ports, run, wanted.action);
  }
  const { action, handedAt, result } = queued;
  if (result) return stepAfter(result, now);
  if (handedAt === undefined) {
    const waits = wanted && !stopped && !queued.withdrawn && now < action.expiresAt;
    return waits
      ? undefined
      : withdraw(ports, run, queued, cancelled ?? (wanted ? "not-collected" : "no-longer-covered"));
  }
  const answerBy = handedAt + (action.expiresAt - run.start.at);
  return now < answerBy ? undefined : effectUnknown("the agent took the action, and sent no result");
};

/** Actions wait in the table until the agent's next heartbeat. */
export const agents: Agents = {
  collects: (feed) => feed?.signed === true && !feed.heartbeat.oneWay,
  signed: ({ signed }) => signed === true,
  follow,
};
