import { keptState } from "../../intake/objects/index.ts";
import { indexKinds } from "../../intake/objects/kinds.ts";
import type { StateObservation } from "../../intake/observation.ts";
import type { Catalogue } from "../causes/catalogue.ts";
import { readLastWords } from "../causes/last-words/read.ts";
import { withRelations } from "../relations/faults.ts";
import type { StateFault, StateReading } from "../signal.ts";
import { addOns } from "./add-ons.ts";
import { autoscaler } from "./autoscaler.ts";
import { claim } from "./claim.ts";
import { event } from "./event.ts";
import { fault, step } from "./evidence.ts";
import { job } from "./job.ts";
import type { KindModule } from "./kind.ts";
import { nameOnly } from "./name-only.ts";
import { namespace } from "./namespace.ts";
import { node } from "./node.ts";
import { olm } from "./olm.ts";
import { openShift } from "./openshift.ts";
import { pod } from "./pod/index.ts";
import { related } from "./related.ts";
import { customFields, readResource, resourceStall } from "./resources/index.ts";
import { controllerRevision, cronJob } from "./revisions.ts";
import type { Stall } from "./stalled.ts";
import { workloads } from "./workloads.ts";

/** In the order of the rules in the agent's ClusterRole. */
const MODULES: KindModule[] = [
  event,
  pod,
  node,
  namespace,
  claim,
  ...workloads,
  controllerRevision,
  job,
  cronJob,
  autoscaler,
  ...olm,
  ...openShift,
  ...addOns,
  ...related,
  // Last, so that a module takes the place of a bare name.
  ...nameOnly,
];

export const KINDS = indexKinds(MODULES, { customFields, namesCause: (log) => Boolean(readLastWords({ log })) });

/** For whoever judges relations. A state that is read with these must lose its `spec` before it is sent anywhere. */
export const KINDS_WITH_SPECS = { ...KINDS, keepsSpecs: true };

/** What is kept of a Kubernetes object of any known kind. Throws a ZodError for a malformed one. */
export const stateOf = (raw: unknown, context: { cluster: string; at: number }): StateObservation | undefined =>
  keptState(raw, context, KINDS);

export function stallOf(state: StateObservation): Stall | undefined {
  if (state.deleted || state.deleteBy !== undefined) return undefined;
  return state.resource ? resourceStall(state) : KINDS.get(state.object.kind)?.stall?.(state);
}

/** A status often says one thing twice, as the waiting reason and as the last termination. The first is kept. */
function distinct(faults: StateFault[], catalogue: Catalogue): StateFault[] {
  const byKey = new Map<string, StateFault>();
  for (const fault of faults) {
    const subject = fault.subject ?? catalogue.get(fault.cause).subject?.(fault.details);
    const key = [fault.cause, subject, fault.container?.name].join("\n");
    if (!byKey.has(key)) byKey.set(key, { ...fault, subject });
  }
  return [...byKey.values()];
}

/** The faults that an object's state shows, and the progress that it proves. */
export function readState(state: StateObservation, catalogue: Catalogue): StateReading {
  const { kind } = state.object;
  const reader = state.resource ? readResource : KINDS.get(kind)?.read;
  const { faults, progress } = withRelations(reader?.(state, catalogue) ?? { faults: [], progress: [] }, state);

  // All that an object can show while it is being deleted is that the deletion hangs.
  const hangs = faults.some(({ cause }) => kind === "Pod" || cause.endsWith("stuck-terminating"));
  if (state.deleted || (state.deleteBy !== undefined && !hangs)) {
    return { faults: [], progress: [...progress, step(state, "Deleted", state.deletingSince)] };
  }
  const stall = faults.every(({ endedAt }) => endedAt !== undefined) ? stallOf(state) : undefined;
  const stalled =
    stall && (stall.isTimedByCause || state.at >= stall.faultAt) ? [fault(state, stall.cause, stall)] : [];
  return { faults: distinct([...faults, ...stalled], catalogue), progress };
}
