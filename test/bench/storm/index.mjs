import assert from "node:assert/strict";
import { ordinaryStorm } from "./ordinary.mjs";
import { scatteredStorm } from "./scattered.mjs";

export { writeEvents } from "./shared.mjs";

/** Each gives `events`, which can be read once, and the `incidents` in them where those are known. */
export const STORMS = {
  ordinary: ordinaryStorm,
  scattered: (size, seed) => ({ events: scatteredStorm(size, seed) }),
};

/** Fails unless a replay found exactly the incidents that the storm was made of. */
export function assertFound(found, incidents) {
  const nameOf = ({ cause, clusters, workloads }) => `${cause} of ${workloads.toSorted()} in ${clusters.toSorted()}`;
  assert.deepEqual(found.map(nameOf).sort(), incidents.map(nameOf).sort());
  const allowed = new Map(incidents.map((incident) => [nameOf(incident), incident.statuses]));
  for (const incident of found) {
    assert.ok(allowed.get(nameOf(incident)).includes(incident.status), `${nameOf(incident)} is ${incident.status}`);
  }
}
