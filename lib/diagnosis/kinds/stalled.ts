// Events expire after an hour, and some hangs write none. Then all that is left is an object that is not getting on.

import { minutes } from "../../core/time.ts";
import type { StatusReport } from "./evidence.ts";

/** Longer than a large image takes to pull, or a slow volume to be made. */
export const PATIENCE = minutes(30);
export interface Stall extends StatusReport {
  cause: string;
  /** From when it counts as a fault, if nothing changes. */
  faultAt: number;
  /** It is a fault from the start, and its cause's timing does the waiting. So it is told with no later state. */
  isTimedByCause?: boolean;
}

export function stall(
  cause: string,
  reason: string,
  since: number | undefined,
  patience = PATIENCE,
): Stall | undefined {
  return since === undefined
    ? undefined
    : { cause, reason, since, details: { stalledAt: reason }, faultAt: since + patience };
}
