// The few Events that say how a mismatch shows. A spec alone rarely proves that anything suffers.
import type { EventObservation } from "../../intake/observation.ts";
import type { ProbeType } from "../../intake/spec.ts";
import { probeDetails, SPEAKS_OTHERWISE } from "../causes/probe/shared.ts";

/** `unanswered`: no connection was made. `dropped`: one was made, and closed with no answer. */
export type ProbeOutcome = "unanswered" | "dropped" | "garbled" | "bad-request" | "other";

export type EventReport = { id: string; count: number; lastSeen: number; container?: string } & (
  | { type: "probe"; probe: ProbeType; outcome: ProbeOutcome; port?: number; answersIn?: "http" | "https" }
  | { type: "killed" }
  | { type: "unscheduled"; message: string }
  | { type: "unbound" }
  | { type: "runtime-died"; stage: "sandbox" | "create" }
);

const OUTCOMES: [ProbeOutcome, RegExp][] = [
  ["garbled", SPEAKS_OTHERWISE],
  ["unanswered", /connection refused|failed to connect service|dial tcp \S+ i\/o timeout/],
  ["dropped", /: (?:unexpected )?EOF|connection reset by peer|transport connection broken|server preface/],
  ["bad-request", /statuscode: (?:400|415)/],
];
/** Go's client names plain HTTP, and prints the first bytes of a TLS alert. */
const ANSWERS: ["http" | "https", RegExp][] = [
  ["http", /HTTP response to HTTPS/],
  ["https", /malformed HTTP response \\*"\\+x15\\+x03/],
];
const REASONS = new Set(["Unhealthy", "FailedScheduling", "FailedBinding", "ProvisioningFailed", "VolumeMismatch"]);
/** Every pod that stops has a `Killing` too. */
const KILLED_BY_PROBE = /failed (?:liveness|startup) probe/;
/** How runc's own process ends when the kernel kills it before it can tell why. */
const RUNTIME_DIED =
  /(?:read|write) init-p: |final child's (?:pid|PID) from pipe|procReady not received|(?:runc|init|setns process)\b.{0,80}signal: killed|runc did not terminate suc|cannot start a (?:container that has stopped|stopped process)/;
const LONGEST_MESSAGE = 1000;

/** Quick, and true of every Event that `reportIn` reads. */
export const mayReport = ({ reason, message }: EventObservation): boolean =>
  REASONS.has(reason) ||
  (reason === "Killing" && KILLED_BY_PROBE.test(message.slice(0, LONGEST_MESSAGE))) ||
  ((reason === "Failed" || reason === "FailedCreatePodSandBox") &&
    RUNTIME_DIED.test(message.slice(0, LONGEST_MESSAGE)));

export function reportIn(event: EventObservation): EventReport | undefined {
  if (!mayReport(event)) return undefined;
  const { id, count, lastSeen, reason } = event;
  const message = event.message.slice(0, LONGEST_MESSAGE);
  const base = { id, count, lastSeen, container: event.container?.name };
  if (event.object.kind === "PersistentVolumeClaim") return { ...base, type: "unbound" };
  if (reason === "FailedScheduling") return { ...base, type: "unscheduled", message };
  if (reason === "Failed") return { ...base, type: "runtime-died", stage: "create" };
  if (reason === "FailedCreatePodSandBox") return { ...base, type: "runtime-died", stage: "sandbox" };
  if (reason === "Killing") return { ...base, type: "killed" };
  const { probe, port } = probeDetails({ message });
  if (reason !== "Unhealthy" || !probe) return undefined;
  const outcome = OUTCOMES.find(([, pattern]) => pattern.test(message))?.[0] ?? "other";
  const answersIn = ANSWERS.find(([, pattern]) => pattern.test(message))?.[0];
  return { ...base, type: "probe", probe: probe as ProbeType, outcome, port: Number(port) || undefined, answersIn };
}
