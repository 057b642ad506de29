import { jsonIn, queueJson } from "../../core/json.ts";
import type { WakeUp } from "../../core/ports.ts";
import { fieldsOf, textOf } from "../../intake/fields.ts";
import type { Outgoing } from "./send-batches.ts";

const VERSION = 1;

export const encodeWakeUp = ({ partition, delaySeconds }: WakeUp): Outgoing => ({
  body: queueJson({ v: VERSION, partition }),
  delaySeconds,
});

/** The partition to look at, or undefined for anything but a wake-up of this version. */
export function decodeWakeUp(body: string): string | undefined {
  const { v, partition } = fieldsOf(jsonIn(body));
  return v === VERSION ? textOf(partition) : undefined;
}
