import type { Phrase } from "../../../core/text/hint.ts";
import type { Target } from "../../finding.ts";
import type { Details } from "../../signal.ts";
import type { Cause, Clue, Example, Rule } from "../cause.ts";
import { named } from "../hint-kit.ts";
import { SANDBOX_REASONS, speaksOfPull } from "../image/shared.ts";
import { type Timing, timings } from "../timing.ts";
import { says } from "../wording.ts";

/** An Event's reasons, then those of a waiting or terminated container. */
export const START_REASONS = [
  "Failed",
  "FailedSync",
  "CreateContainerConfigError",
  "CreateContainerError",
  "RunContainerError",
  "StartError",
  "ContainerCannotRun",
];
export const START_OR_SANDBOX = [...START_REASONS, ...SANDBOX_REASONS, "FailedCreatePodContainer"];

/** A failure to create or start, whose error has one of these wordings. */
export function runtimeSays(reason: readonly string[], ...patterns: RegExp[]): Rule {
  const fits = says(...patterns);
  return { reason, kind: "Pod", when: (clue) => !clue.read(speaksOfPull) && fits(clue) };
}

export const startDetails = ({ reason }: Clue): Details => ({
  stage: SANDBOX_REASONS.includes(reason) ? "sandbox" : undefined,
});

export const startTiming = ({ stage }: Details): Timing => (stage === "sandbox" ? timings.sandbox : timings.create);

/** For a fault that kills a container after it has started, so that `Started` proves nothing. */
export const killedAfterStart: Timing = { ...timings.restart, opens: "definite" };

export const CRASH_LOOPS = ["container.crash-loop", "container.init-crash-loop"];

export const startCause = {
  scope: "workload",
  severity: "warning",
  details: startDetails,
  timing: startTiming,
  explains: [...CRASH_LOOPS, "container.start-failed", "pod.sandbox-failed"],
} satisfies Partial<Cause>;

export const theContainer = ({ container }: Target): Phrase => named("container", container?.name, "the container");

export const startError = (error: string, more?: Partial<Example>): Example => ({
  reason: "Failed",
  message: `Error: ${error}`,
  ...more,
});

export const runcError = (error: string, more?: Partial<Example>): Example =>
  startError(
    `failed to create containerd task: OCI runtime create failed: runc create failed: unable to start container process: ${error}: unknown`,
    more,
  );

export const sandboxError = (error: string, more?: Partial<Example>): Example => ({
  reason: "FailedCreatePodSandBox",
  message: `Failed to create pod sandbox: rpc error: code = Unknown desc = ${error}`,
  ...more,
});
