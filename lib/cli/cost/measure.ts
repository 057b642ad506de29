// Runs a few simulated clusters through a metered stack, on a virtual clock.
import { groupBy } from "../../core/lists.ts";
import { hours } from "../../core/time.ts";
import { type FleetSize, MEASURED, WARM_UP, type WayIn } from "./assumptions.ts";
import { meteredStack, type UsageCounts } from "./metered-stack.ts";
import { SENDERS, STEP } from "./senders.ts";
import { isEvent, trafficOf } from "./traffic.ts";

/** What a sample of a fleet used in `span`. */
export interface Measurement extends UsageCounts {
  clusters: number;
  span: number;
  events: number;
}

const START = Date.parse("2026-01-05T00:00:00Z");
/** Two, so that one fault in each gives both kinds of fault. */
const SAMPLE = 2;
/** Most of the warm-up only has to fill the table. The workers join for the end of it. */
const CATCH_UP = hours(3);

export async function measure(fleet: FleetSize, way: WayIn, warmUp = WARM_UP, span = MEASURED): Promise<Measurement> {
  const clusters = Math.min(SAMPLE, fleet.clusters);
  const [from, until] = [START + warmUp, START + warmUp + span];
  const stack = meteredStack(START, fleet.clusters / clusters);
  const sample = Array.from({ length: clusters }, (_, index) => {
    const cluster = `prod-eu-west-${index}`;
    return {
      send: SENDERS[way]({ cluster, now: stack.now, post: stack.gatewayFor(cluster), queue: stack.queueFor(cluster) }),
      changes: groupBy(trafficOf(index, fleet, START, until), ({ at }) => String(Math.ceil(at / STEP) * STEP)),
    };
  });

  let events = 0;
  for (let time = START; time < until; time += STEP) {
    if (time < from - CATCH_UP) stack.skipTo(time);
    else await stack.runUntil(time);
    if (time === from) stack.startCounting();
    for (const { send, changes } of sample) {
      const due = changes.get(String(time)) ?? [];
      if (time >= from) events += due.filter(isEvent).length;
      await send(due);
    }
  }
  return { ...stack.counts(), clusters, span, events };
}
