import { hours } from "../../core/time.ts";
import type { Block } from "./scan.ts";
import { fieldOf, valueIn } from "./shapes.ts";
import { ageOf, DATE, dateOf } from "./times.ts";

/** Fields that tell of the past. A certificate's expiry or a deletion's deadline does not. */
const PAST =
  /^(?:Start Time|Started|Finished|Completed At|Creation ?Timestamp|RenewTime|Last (?:Transition|Update|Heartbeat|Probe) Time|Last Updated|Last Connect): /;
const CONDITION_DATES = new RegExp(` (?:True|False|Unknown) (${DATE}) (${DATE})`, "g");

/** The earliest moment at which the text can have been printed, if it holds any date. */
export function estimateCapturedAt(blocks: Block[], lines: readonly string[]): number | undefined {
  const saysNoEvents = lines.includes("Events: <none>");
  const times = blocks
    .flatMap((block) => [
      ...datesIn(block),
      endOfOldestEvent(block),
      saysNoEvents ? endOfExpiredEvents(block) : undefined,
    ])
    .filter((time) => time !== undefined);
  return times.length > 0 ? times.reduce((a, b) => Math.max(a, b)) : undefined;
}

function datesIn({ fields, events }: Block): (number | undefined)[] {
  const inFields = fields.filter((line) => PAST.test(line)).map((line) => fieldOf(line)[1]);
  const inConditions = [...fields.join(" ").matchAll(CONDITION_DATES)].flatMap((found) => found.slice(1));
  return [...inFields, ...inConditions, ...events.map((event) => event.last)].map((text) => dateOf(text));
}

/** A pod's start time is when a kubelet took it, so only the kubelet's events are sure to be younger. */
function endOfOldestEvent({ fields, events }: Block): number | undefined {
  const started = dateOf(valueIn(fields, "Start Time"));
  if (started === undefined) return undefined;
  const ages = events
    .filter(
      ({ component, reason }) => component === "kubelet" || component === "job-controller" || reason === "Scheduled",
    )
    .map((event) => ageOf(event.first ?? event.last) ?? 0);
  return started + ages.reduce((a, b) => Math.max(a, b), 0);
}

/** A pod that a kubelet took has had Events, so one with none has outlived them. They are kept for an hour. */
function endOfExpiredEvents({ fields, events, hasEvents }: Block): number | undefined {
  const started = dateOf(valueIn(fields, "Start Time"));
  const isWaiting = hasEvents && events.length === 0 && valueIn(fields, "Status") === "Pending";
  return isWaiting && started !== undefined ? started + hours(1) : undefined;
}
