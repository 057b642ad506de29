import type { Phrase } from "../../../core/text/hint.ts";
import type { Target } from "../../finding.ts";
import type { Details } from "../../signal.ts";
import type { Cause, Clue, Command, Example, Rule } from "../cause.ts";
import { fields, logs, say, workloadName } from "../hint-kit.ts";
import { type Timing, timings } from "../timing.ts";
import { firstCapture, says } from "../wording.ts";

const PROBE = /\b(readiness|liveness|startup) probe/i;
/** Something answered on the port, in another protocol. */
export const SPEAKS_OTHERWISE =
  /malformed (?:HTTP|MIME)|HTTP response to HTTPS|first record does not look|http2: frame too large|does not implement the grpc health/;
/** The default failureThreshold: with fewer failures, the probe cannot have killed the container. */
const FAILURES_TO_KILL = 3;

/** A failed probe with one of these wordings or, given none, with any. `ProbeError` is OpenShift's longer copy. */
export const probeSays = (...patterns: RegExp[]): Rule => ({
  reason: ["Unhealthy", "ProbeError"],
  message: PROBE,
  when: patterns.length > 0 ? says(...patterns) : undefined,
});

export const probeDetails = ({ message }: Pick<Clue, "message">): Details => ({
  probe: firstCapture(message, PROBE)?.toLowerCase(),
  port: firstCapture(message, /(?:\.\d{1,3}|\]|localhost):(\d{1,5})\b/),
  status: firstCapture(message, /statuscode: (\d{3})/),
});

function probeTiming({ probe }: Details): Timing {
  if (probe === "readiness") return timings.readiness;
  // A slow starter fails its startup probe by design, until it is ready.
  return probe === "startup" ? { ...timings.readiness, settle: 2 * timings.readiness.settle } : timings.liveness;
}

function probeExplains({ probe }: Details, count: number): string[] {
  if (probe === "readiness") return [];
  return probe === "liveness" && count >= FAILURES_TO_KILL
    ? ["probe.restarted", "container.crash-loop"]
    : ["probe.restarted"];
}

export const probeCause = {
  scope: "workload",
  severity: "warning",
  details: probeDetails,
  timing: probeTiming,
  explains: probeExplains,
} satisfies Partial<Cause>;

export function probeTitle(target: Target, fault: string): Phrase {
  const { probe = "health" } = target.details;
  const effect = target.symptoms.includes("probe.restarted")
    ? "keep restarting"
    : probe === "liveness"
      ? "are unhealthy"
      : "are not ready";
  return say`Pods of ${workloadName(target)} ${effect}: the ${probe} probe ${fault}`;
}

export function probeSettings(target: Target): Command {
  const container = target.container ? `?(@.name=="${target.container.name}")` : "*";
  const list = target.container?.init ? "initContainers" : "containers";
  return fields(target, `{.spec.${list}[${container}].${target.details.probe ?? "readiness"}Probe}`);
}

/** After a restart, the run that failed is the previous one. */
export const probeLogs = (target: Target): Command =>
  target.symptoms.includes("probe.restarted") ? logs(target, "--previous") : logs(target);

export const unhealthy = (message: string, more?: Partial<Example>): Example => ({
  reason: "Unhealthy",
  message,
  ...more,
});
