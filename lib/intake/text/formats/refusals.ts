// Reads what Helm and kubectl print when a change is refused.

import type { EventRow } from "../events/event-row.ts";
import type { LooseLineFormat, Output, TextContext } from "./format.ts";

const ERROR =
  /^(?:Error from server(?: \(\w*\))?: |[Ee]rror: |for: "|\* |Internal error occurred: |The \w{1,80} "|server-side apply failed |(?:resource mapping not found|unable to recognize) )/;
const REFUSED =
  /another operation \(install\/upgrade\/rollback\) is in progress|failed calling (?:admission )?webhook|admission webhook .{1,300} denied the request|ValidatingAdmissionPolicy .{1,600} denied request|" is invalid: ?|no matches for kind "|is forbidden: (?:exceeded quota|failed quota|violates PodSecurity|unable to validate against any|m(?:ax|in)imum \S+ usage|error looking up service account)/;
const OBJECT = /\b([a-z]+)(?:\.[a-z0-9.]+)? "([a-z0-9][a-z0-9.-]*)" is forbidden/;
/** Where the refusal itself does not name the object, the tool may. */
const NAMED =
  /(?:cannot patch |not found for name: |\b[A-Za-z][\w.]{0,80} (?="[\w.-]{1,253}" is invalid))"([a-z0-9][a-z0-9.-]*)"/;
const APPLIED = /failed for object ([a-z0-9-]{1,63})\/([a-z0-9][a-z0-9.-]*) /;
const FAILED_HOOK = /\bjob ([a-z0-9][a-z0-9.-]{0,252}) failed: (BackoffLimitExceeded|DeadlineExceeded)/;
const COMMAND = /(?:^|[ $#%>`])(?:helm3?|kubectl|oc|k) (?=.*\b(?:install|upgrade|apply|create|run|patch|replace)\b)/;
const RELEASE = /\bhelm3? (?:install|upgrade)(?: --install| -i)? ([a-z0-9][a-z0-9.-]*) /;
const NAMESPACE = / (?:-n|--namespace)[ =]([a-z0-9][a-z0-9-]*)/;

/** Any other error is left unread. */
export const refusals: LooseLineFormat = {
  reads: "line",
  matches: (line) => ERROR.test(line) && (REFUSED.test(line) || FAILED_HOOK.test(line)),
  read,
};

function read(taken: Set<string>, lines: string[], { kinds }: TextContext): Output[] {
  const outputs: Output[] = [];
  let command = "";
  for (const line of lines) {
    if (!taken.has(line)) {
      if (COMMAND.test(line.slice(0, 400))) command = line;
      continue;
    }
    const [, resource, refused] = OBJECT.exec(line) ?? [];
    const [, namespace = NAMESPACE.exec(command)?.[1], applied] = APPLIED.exec(line) ?? [];
    const [, job, reason = "FailedCreate"] = FAILED_HOOK.exec(line) ?? [];
    const event: EventRow = {
      kind: job ? "Job" : resource ? kinds.named(resource) : "Manifest",
      name: job ?? refused ?? applied ?? NAMED.exec(line)?.[1] ?? RELEASE.exec(command)?.[1],
      namespace,
      warning: true,
      reason,
      message: line,
      component: "",
      count: 1,
    };
    outputs.push({ isTable: false, sightings: [], events: [event], unread: [] });
  }
  return outputs;
}
