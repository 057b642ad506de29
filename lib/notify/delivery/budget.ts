import type { BasePorts } from "../../core/ports.ts";
import { CURRENT } from "../../core/work/partition.ts";
import type { Incident } from "../../incidents/incident.ts";
import { roomAt, spend } from "../policy/budget.ts";
import { channelStore } from "../rows.ts";

/**
 * Charges an incident to the hour's budget of a channel or a pager. To ask twice costs no more.
 * If there is no room, it answers with the soonest that there can be.
 */
export async function charge(
  { table, token, now }: BasePorts,
  place: string,
  incident: Incident,
  perHour: number | undefined,
): Promise<number | undefined> {
  if (perHour === undefined) return undefined;
  const at = now();
  let fullUntil: number | undefined;
  await channelStore(table, place).budget.update(CURRENT, token(), (spent = {}) => {
    const charged = spend(spent, incident, perHour, at);
    fullUntil = charged ? undefined : roomAt(spent, incident, perHour);
    return charged;
  });
  return fullUntil;
}
