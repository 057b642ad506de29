import { workloadKey } from "../../core/names/workload.ts";
import { counted } from "../../core/text/words.ts";
import { days, hours } from "../../core/time.ts";
import type { Condition, StateObservation } from "../../intake/observation.ts";
import { RESOURCE_PATIENCE, resourceUnhealthy } from "../causes/resource.ts";
import type { Details } from "../signal.ts";
import { latest } from "./evidence.ts";
import type { Stall } from "./stalled.ts";

/** Rounded down, and nothing under an hour. */
function lasted(span: number): string | undefined {
  if (span >= days(2)) return counted(Math.floor(span / days(1)), "day");
  return span >= hours(1) ? counted(Math.floor(span / hours(1)), "hour") : undefined;
}

const AWAITS_DEPENDENCY = /^Dependenc(y|ies)NotReady$/;
/** As Go prints a namespaced name. Flux puts it in quotes, and Config Connector after the kind. */
const NAMESPACED = /(?:^|[\s'"])(?<namespace>[a-z\d-]{1,63})\/(?<name>[a-z\d.-]{0,252}[a-z\d])/;

/** What it says that it waits for, under whose trouble it is told, if that has any. */
function awaited(reason = "", message = ""): string | undefined {
  const { namespace, name } = (AWAITS_DEPENDENCY.test(reason) && NAMESPACED.exec(message)?.groups) || {};
  return namespace && name ? workloadKey({ namespace, name }) : undefined;
}

/** A custom resource whose main condition is unmet, and names no failure. */
export function notReady(
  { object, owner, createdAt, at }: StateObservation,
  { reason, message, since: turnedAt }: Condition,
  details: Details & { says: string },
): Stall | undefined {
  const since = latest([turnedAt, createdAt]);
  if (since === undefined) return undefined;
  // An operator names the parts of an object after it, and they are all unready together.
  const partOf = owner?.name === object.name ? owner.kind : undefined;
  const dependency = awaited(reason, message) ?? details.dependency;
  return {
    cause: resourceUnhealthy.id,
    reason,
    message: message ? `${details.says}: ${message}` : details.says,
    since,
    details: { ...details, dependency, partOf, reason, unready: "yes", lasted: lasted(at - since) },
    faultAt: since + RESOURCE_PATIENCE,
    isTimedByCause: true,
  };
}
