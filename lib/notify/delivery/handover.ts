// A symptom's message or page is either taken over by its cause, or ended by the symptom itself.
// The two incidents are under different leases, so whichever first claims its handover row decides.

import { joined } from "../../core/lists.ts";
import { minutes, seconds } from "../../core/time.ts";
import type { Member } from "../../incidents/episodes.ts";
import type { Incident } from "../../incidents/incident.ts";
import type { Handover } from "../rows.ts";
import { readSituation, type Situation, type ViewPorts } from "../situation.ts";

/** Time for the symptom's other clusters to find the same cause. */
const OTHERS_FOLLOW = seconds(20);
/** Time for the cause to take over, or to get a message of its own. */
export const CAUSE_DECIDES = minutes(3);
export const LOOK_AGAIN = seconds(5);
/** Each costs reads while the cause waits to be told. The rest end their own messages and pages. */
const MOST_ASKED = 200;

/**
 * For a cause: what `take` gets from the first of its symptoms that has something, or a time at which one may have.
 * `claimed` is what the cause claimed before, and may have crashed before it stored.
 */
export async function takeFromSymptoms<Taken extends object>(
  ports: ViewPorts,
  incident: Incident,
  members: readonly Member[],
  take: (symptom: Situation, claimed: Handover[]) => Promise<Taken | "not yet" | undefined>,
): Promise<{ taken?: Taken; dueAt?: number }> {
  let mayEmpty = false;
  const symptoms = new Set(joined(members.map(({ absorbed = [] }) => absorbed)));
  for (const fingerprint of [...symptoms].slice(0, MOST_ASKED)) {
    const symptom = await readSituation(ports, fingerprint);
    if (!symptom) continue;
    const claimed = (await symptom.store.handovers.all()).filter(({ to }) => to === incident.id);
    const taken = await take(symptom, claimed);
    if (taken === "not yet") mayEmpty = true;
    else if (taken) return { taken };
  }
  const now = ports.now();
  return mayEmpty && now < incident.openedAt + OTHERS_FOLLOW ? { dueAt: now + LOOK_AGAIN } : {};
}
