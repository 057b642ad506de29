// One cause may be shown by an Event, by last words, by a comparison or by an alert, and each knows different things.
import type { Details } from "../signal.ts";
import { BY_ALERT } from "./alerts/index.ts";
import type { Cause } from "./cause.ts";
import { BY_LAST_WORDS } from "./last-words/causes.ts";
import { BY_COMPARISON } from "./relations/index.ts";

/** By the detail that marks such a failure. */
const OVERRIDES = Object.entries({ loop: BY_LAST_WORDS, compared: BY_COMPARISON });

/** The cause, acting on each failure as its evidence allows. An alert changes only the hint, and links its runbook. */
export function withOverrides(cause: Cause): Cause {
  const forms = OVERRIDES.flatMap(([mark, byId]) => (byId[cause.id] ? { ...cause, ...byId[cause.id], mark } : []));
  const formFor = (details: Details): Cause => forms.find(({ mark }) => details[mark]) ?? cause;
  const hint: Cause["hint"] = (target) => {
    const own = formFor(target.details).hint;
    return target.alert ? { link: target.alert.runbook, ...(BY_ALERT[cause.id] ?? own)(target) } : own(target);
  };
  if (forms.length === 0) return { ...cause, hint };
  return {
    ...cause,
    hint,
    variant: forms.some(({ variant }) => variant)
      ? (failure) => formFor(failure.details).variant?.(failure)
      : undefined,
    timing(details) {
      const { timing } = formFor(details);
      return typeof timing === "function" ? timing(details) : timing;
    },
    explains(details, count) {
      const { explains = [] } = formFor(details);
      return typeof explains === "function" ? explains(details, count) : explains;
    },
  };
}
