// Judges the relations in what was read from files or listed from a cluster, as an agent would have.
import { groupBy } from "../../core/lists.ts";
import { seconds } from "../../core/time.ts";
import {
  type EventObservation,
  type Observation,
  observedAt,
  type StateObservation,
} from "../../intake/observation.ts";
import { createRelations } from "./index.ts";
import { entryKey } from "./view.ts";

/** A recording is judged this often, and a large cluster less often, so that the work stays in step with the input. */
const EVERY = seconds(15);
const MORE_PER_OBJECT = 30;

const keyOf = ({ object: { kind, namespace, name } }: Pick<Observation, "object">): string =>
  entryKey(kind, namespace, name);

function relateCluster(observations: Observation[], isSnapshot: boolean): StateObservation[] {
  const relations = createRelations(isSnapshot);
  const latest = new Map<string, StateObservation>();
  const added: StateObservation[] = [];
  const ordered = observations.filter((one) => one.type !== "alert").sort((a, b) => observedAt(a) - observedAt(b));
  let dueAt = 0;
  for (const [index, observation] of ordered.entries()) {
    if (observation.type === "event") relations.note(observation);
    else {
      relations.put(observation);
      if (observation.listed)
        relations.setListed(observation.object.kind, observation.listed, observation.object.namespace);
      // What an agent found stands, since it saw more.
      if (observation.spec && relations.faultsOf(observation.object).length > 0) {
        observation.relations = relations.faultsOf(observation.object);
      }
      latest.set(keyOf(observation), observation);
    }
    const now = observedAt(observation);
    const next = ordered[index + 1];
    if (next && (isSnapshot || latest.size === 0 || observedAt(next) === now || now < dueAt)) continue;
    dueAt = now + Math.max(EVERY, relations.size() * MORE_PER_OBJECT);
    for (const { object, faults } of relations.judge(now)) {
      const state = latest.get(keyOf({ object }));
      if (!state?.spec) continue;
      if (isSnapshot || state.at === now) state.relations = faults;
      else added.push({ ...state, at: now, relations: faults });
    }
  }
  for (const state of [...ordered, ...added]) if (state.type === "state") Object.assign(state, { spec: undefined });
  return added;
}

/**
 * Gives each state the faults that its relations show. `events` are those that are not among the observations.
 * In a recording, a fault may begin or end while its own object does not change, and the result holds a state for that.
 */
export function relate(
  observations: Observation[],
  events: EventObservation[],
  isSnapshot: boolean,
): StateObservation[] {
  return [...groupBy([...observations, ...events], ({ cluster }) => cluster).values()]
    .filter((own) => own.some((one) => one.type === "state" && (one.spec || one.listed)))
    .flatMap((own) => relateCluster(own, isSnapshot));
}

/** The Services of which too little is shown to tell whether they reach their pods. Ask before `relate`. */
export function uncomparedServices(observations: Observation[]): StateObservation[] {
  const states = observations.filter((one) => one.type === "state");
  const placeOf = ({ cluster, object }: StateObservation): string => `${cluster} ${object.namespace}`;
  const withPods = new Set(states.filter(({ object, spec }) => object.kind === "Pod" && spec?.labels).map(placeOf));
  return states.filter((state) => {
    const { selector } = state.spec?.service ?? {};
    if (!state.spec?.service) return false;
    return !selector || (Object.keys(selector).length > 0 && !withPods.has(placeOf(state)));
  });
}
