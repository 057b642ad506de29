import { hours, minutes, seconds } from "../../core/time.ts";
import type { OutsideAction } from "../actions/index.ts";
import { specOf } from "../actions/index.ts";
import type { CallResult, Execution } from "../actions/outside/results.ts";
import { fieldsOf } from "../decisions/fields.ts";
import type { Started } from "../decisions/verify.ts";
import { advance, type RunbookJob } from "../job.ts";
import type { CancelCheck, RunStep } from "../run.ts";
import { effectUnknown, refusedFor } from "../run.ts";

const MOST_CALLS = 3;
/** No worker lives longer, so by then a call that left no answer is over. */
const BETWEEN_CALLS = minutes(1);
/** After this long the guards' word is too old to act on. */
const CALL_WITHIN = minutes(10);
const TIME_FOR_A_CALL = seconds(20);
const LONGEST_EXECUTION = hours(1);

function stepAfter(result: CallResult, action: OutsideAction, calls: number, now: number): RunStep {
  if (result.ok) return { start: result.execution ? { execution: result.execution } : { doneAt: now } };
  const { kind, detail } = result;
  if (kind !== "refused" && specOf(action).isIdempotent(action) && calls < MOST_CALLS) return { detail };
  // An earlier call may have got through.
  if (kind === "unknown" || calls > 1) return effectUnknown(detail);
  return { standing: { outcome: "failed", reason: "target-refused" }, detail };
}

function stepAt(status: Execution, { start }: Started, now: number): RunStep | undefined {
  if (status.state === "failed")
    return { standing: { outcome: "failed", reason: "execution-failed" }, detail: status.detail };
  if (status.state === "succeeded") return { start: { doneAt: now } };
  const isOverdue = now >= start.at + LONGEST_EXECUTION;
  return isOverdue ? effectUnknown(`${start.execution} was not seen to end within an hour`) : undefined;
}

async function whyNotCall(
  { ports }: RunbookJob,
  action: OutsideAction,
  { start, detail }: Started,
  checkCancelled: CancelCheck,
): Promise<RunStep | undefined> {
  const { calls = 0 } = start;
  const late = ports.now() > start.at + CALL_WITHIN;
  const reason = late ? "expired" : await checkCancelled();
  if (calls === 0) return reason && refusedFor(reason);
  return reason || !specOf(action).isIdempotent(action) || calls >= MOST_CALLS ? effectUnknown(detail) : undefined;
}

/** The next step of a run that an outside target carries out. It stores a call, and what came of it, itself. */
export async function callOutside(
  job: RunbookJob,
  run: Started,
  action: OutsideAction,
  checkCancelled: CancelCheck,
): Promise<RunStep | undefined> {
  const { runner, now, deadline } = job.ports;
  const { execution, calls = 0, calledAt } = run.start;
  if (!runner) throw new Error(`this worker cannot call a target of type ${action.type}`);
  if (now() + TIME_FOR_A_CALL > deadline()) return undefined;
  if (execution) return stepAt(await runner.status(action, execution), run, now());
  if (calledAt !== undefined && now() < calledAt + BETWEEN_CALLS) return undefined;
  const ending = await whyNotCall(job, action, run, checkCancelled);
  if (ending) return ending;

  // The call is stored before it is made, so that a crash leaves "may have happened", and never "has not".
  const calling = await advance(job, run, { start: { calls: calls + 1, calledAt: now() } });
  if (calling)
    await advance(job, calling, stepAfter(await runner.start(action, fieldsOf(run)), action, calls + 1, now()));
  return undefined;
}
