// Each of a workload's pods asks the same of all the others, so the answers are sorted once for the workload.
import { bisector } from "d3-array";
import { groupBy, joined } from "../../../core/lists.ts";
import { once } from "../../../core/once.ts";
import type { Step } from "../../signal.ts";
import { type KnownObject, lastTime, revisionOf } from "./objects.ts";
import type { Trouble } from "./trouble.ts";
import { hasFailed } from "./troubles.ts";

/** The evidence of all the objects of one workload. */
export interface FamilyEvidence {
  /** When any of them first took this step after that time. `Completed` is of a whole pod or Job. */
  stepAfter(step: Step, time: number): number | undefined;
  jobCompletedAfter(time: number): number | undefined;
  /** The first start after that time of a pod that has not failed since. */
  goodStartAfter(time: number, except: KnownObject): number | undefined;
  /** The first such start of a pod that still runs, in another revision than this pod's. */
  goodStartBeside(pod: KnownObject): number | undefined;
}

export interface TroubleIndex {
  on(object: KnownObject): Trouble[];
  familyOf(object: KnownObject): FamilyEvidence;
}

interface DatedPod {
  object: KnownObject;
  at: number;
}

const byTime = bisector(({ at }: DatedPod) => at);
const inOrder = (list: DatedPod[]): DatedPod[] => list.sort((a, b) => a.at - b.at);

function firstAfter(sorted: readonly DatedPod[], time: number, except?: KnownObject): number | undefined {
  const first = byTime.right(sorted, time);
  return sorted[except && sorted[first]?.object === except ? first + 1 : first]?.at;
}

function familyEvidence(relatives: readonly KnownObject[], on: TroubleIndex["on"]): FamilyEvidence {
  const takers = once((wanted: Step) => {
    const taken = (object: KnownObject): DatedPod[] =>
      object.evidence
        .filter(({ step, container }) => step === wanted && !(step === "Completed" && container))
        .map(({ at }) => ({ object, at }));
    return inOrder(joined(relatives.map(taken)));
  });
  const jobs = once(() => takers("Completed").filter(({ object }) => object.ref.kind === "Job"));
  const starts = once(() =>
    inOrder(
      relatives
        .map((object) => ({ object, at: lastTime(object, "Started") }))
        .filter(({ object, at }) => Number.isFinite(at) && !hasFailed(on(object), at)),
    ),
  );
  const running = once(() => starts().filter(({ object }) => !Number.isFinite(lastTime(object, "Deleted"))));
  const beside = once((revision: string) => running().find(({ object }) => revisionOf(object) !== revision)?.at);
  return {
    stepAfter: (step, time) => firstAfter(takers(step), time),
    jobCompletedAfter: (time) => firstAfter(jobs(), time),
    goodStartAfter: (time, except) => firstAfter(starts(), time, except),
    goodStartBeside: (pod) => beside(revisionOf(pod)),
  };
}

export function indexOf(troubles: readonly Trouble[]): TroubleIndex {
  const byObject = groupBy(troubles, ({ object }) => object.id);
  const on = ({ id }: KnownObject): Trouble[] => byObject.get(id) ?? [];
  const families = once((relatives: KnownObject[]) => familyEvidence(relatives, on));
  return { on, familyOf: ({ relatives }) => families(relatives) };
}
