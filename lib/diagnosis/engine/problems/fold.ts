import { compareText } from "../../../core/lists.ts";
import { minutes } from "../../../core/time.ts";
import type { TimeWatch } from "../time-watch.ts";
import { hasRecovered, type Recovery, recoveryOf } from "./recovery.ts";
import { explainersAmong, shareEvidence } from "./relations.ts";
import type { Trouble } from "./trouble.ts";
import { indexOf } from "./trouble-index.ts";
import { mayOverride } from "./troubles.ts";

/** A root cause on one object, with everything that it explains. */
export interface Fold {
  root: Trouble;
  symptoms: Trouble[];
}

/** How far apart in time a cause and its symptom may be. */
const NEARBY = minutes(10);
/** How long a symptom may linger after its cause has cleared. */
const LINGER = minutes(5);

function coincide(root: Trouble, symptom: Trouble, recovery: Recovery | undefined): boolean {
  const stillStuck = symptom.cause.lastResort && symptom.ongoing;
  if (!root.uncounted && !stillStuck && symptom.lastSeen < root.firstSeen - NEARBY) return false;
  const reach = root.timing.opens === "definite" ? root.quietAfter : NEARBY;
  if (!root.ongoing && !symptom.uncounted && symptom.firstSeen > root.lastSeen + reach) return false;
  if (!recovery) return true;
  // Other objects notice a recovery late, but a failure that is reported only once is no echo.
  const canEcho = symptom.object !== root.object && !symptom.timing.outlivesObject;
  const beganAfter = !canEcho && symptom.firstSeen >= recovery.at;
  return !beganAfter && symptom.lastSeen <= recovery.at + LINGER;
}

/** Folds each trouble into the nearest one that explains it. The order of arrival plays no part. */
export function fold(troubles: readonly Trouble[], watch: TimeWatch): Fold[] {
  if (troubles.length === 1) return troubles.map((root) => ({ root, symptoms: [] }));
  const parents = new Map<Trouble, Trouble>();
  const recoveries = new Map<Trouble, Recovery | undefined>();
  const index = indexOf(troubles);

  function rootOf(trouble: Trouble): Trouble {
    const parent = parents.get(trouble);
    return parent ? rootOf(parent) : trouble;
  }

  function recovered(trouble: Trouble): Recovery | undefined {
    if (!recoveries.has(trouble)) recoveries.set(trouble, recoveryOf(trouble, trouble, index));
    const recovery = recoveries.get(trouble);
    return hasRecovered(recovery, watch) ? recovery : undefined;
  }

  const doubts = (root: Trouble): number =>
    Number(recovered(root) !== undefined) * 8 +
    Number(root.harmless) * 4 +
    Number(root.cause.symptom ?? false) * 2 +
    Number(root.timing.opens !== "definite" && root.timing.stage === undefined);
  const likeliestFirst = (a: Trouble, b: Trouble): number =>
    doubts(a) - doubts(b) || b.lastSeen - a.lastSeen || compareText(a.key, b.key);

  // Where two troubles could explain each other, the one that names no cause gives way.
  const symptomsFirst = troubles.toSorted(
    (a, b) => Number(b.cause.symptom ?? false) - Number(a.cause.symptom ?? false),
  );
  const explainerOf = explainersAmong(troubles, index, likeliestFirst);
  for (const symptom of symptomsFirst) {
    const parent = explainerOf(
      symptom,
      (root) => rootOf(root) !== symptom && mayOverride(root, symptom) && coincide(root, symptom, recovered(root)),
    );
    if (parent) parents.set(symptom, parent);
  }

  for (const [symptom, parent] of parents) shareEvidence(parent, symptom);

  const folds = new Map<Trouble, Fold>();
  for (const trouble of troubles) {
    const root = rootOf(trouble);
    const folded = folds.get(root) ?? { root, symptoms: [] };
    folds.set(root, folded);
    if (trouble !== root) folded.symptoms.push(trouble);
  }
  return [...folds.values()];
}
