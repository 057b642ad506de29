import type { Phrase } from "../../../core/text/hint.ts";
import type { Target } from "../../finding.ts";
import type { Details } from "../../signal.ts";
import type { Cause, Clue, Command, Example, Rule, TriedClue } from "../cause.ts";
import { confirm, type DraftStep, fields, get, named } from "../hint-kit.ts";
import { type Timing, timings } from "../timing.ts";
import { says } from "../wording.ts";
import { endpointOf, imageIn, shortReference } from "./reference.ts";

export const SANDBOX_REASONS = ["FailedCreatePodSandBox", "FailedCreatePodSandbox"];

/** Reasons that speak of nothing but images. Most are a waiting container's. */
const PULL_REASONS = [
  "ErrImagePull",
  "ImagePullBackOff",
  "InspectFailed",
  "ImageInspectError",
  "RegistryUnavailable",
  "SignatureValidationFailed",
];
/** Reasons that cover other failures too, so the message must speak of a pull. */
const MIXED_REASONS = ["Failed", "FailedSync", "BackOff", ...SANDBOX_REASONS];

export const speaksOfPull = (message: string): boolean =>
  /pull(?:ing)? (?:and unpack )?image|ErrImagePull|ImagePullBackOff|RegistryUnavailable|image pull failed|get sandbox image|inspect image|pinging (?:container|docker) registry|initializing source docker:/i.test(
    message,
  );

/** The kubelet could not reach the runtime, or lost it, so the error is not a registry's. */
export const runtimeIsSilent = (message: string): boolean =>
  /dial unix|Cannot connect to the Docker daemon|code = Unavailable desc = (?:error reading from server|transport is closing)/.test(
    message,
  ) ||
  (message.startsWith("Failed to inspect") && /deadline exceeded|operation timeout/.test(message));

/** A failed pull, as an Event or as a container's status, whose error has one of these wordings. */
export function pullSays(...patterns: RegExp[]): Rule[] {
  const worded = says(...patterns);
  const fits = (clue: TriedClue): boolean => (patterns.length === 0 || worded(clue)) && !clue.read(runtimeIsSilent);
  return [
    { reason: PULL_REASONS, when: fits },
    { reason: MIXED_REASONS, kind: "Pod", when: (clue) => clue.read(speaksOfPull) && fits(clue) },
  ];
}

function pullDetails({ reason, message }: Clue): Details {
  const image = imageIn(message);
  return {
    image,
    endpoint: endpointOf(image, message),
    stage: SANDBOX_REASONS.includes(reason) ? "sandbox" : undefined,
  };
}

export const pullTiming = ({ stage }: Details): Timing => (stage === "sandbox" ? timings.sandbox : timings.pull);

export const pullCause = {
  scope: "workload",
  severity: "warning",
  details: pullDetails,
  timing: pullTiming,
  explains: ["image.pull-backoff", "image.pull-failed", "pod.sandbox-failed"],
} satisfies Partial<Cause>;

export const byImage: Cause["variant"] = ({ details: { image } }) => image && shortReference(image);

/** For what is put right in the registry, and so for every workload that uses the image. */
export const fixedInRegistry = { variant: byImage, variantScope: "fleet" } satisfies Partial<Cause>;

export const theImage = ({ details }: Target): Phrase => named("image", details.image, "the image");

export const podImages = (target: Target): Command => fields(target, "{.spec..image}");

export const pullIsRetried = (target: Target): DraftStep =>
  confirm("The kubelet pulls again within five minutes.", get(target));

export const pullError = (error: string, more?: Partial<Example>): Example => ({
  reason: "Failed",
  message: `Failed to pull image "registry.example.com/shop/cart:2": ${error}`,
  ...more,
});
