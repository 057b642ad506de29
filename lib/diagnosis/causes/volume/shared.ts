import type { Target } from "../../finding.ts";
import type { Details } from "../../signal.ts";
import type { Cause, Clue, Command, Example, TriedClue } from "../cause.ts";
import { clusterKubectl, confirm, type DraftStep, get, look } from "../hint-kit.ts";
import { type Timing, timings } from "../timing.ts";
import { firstCapture } from "../wording.ts";

export const MOUNT_REASONS = ["FailedMount", "FailedAttachVolume", "FailedMapVolume"];
/** Old kubelets repeat a mount error under `FailedSync`, which they use for every other error too. */
export const MOUNT_OR_SYNC = [...MOUNT_REASONS, "FailedSync"];
export const MOUNT_OR_PROVISION = [...MOUNT_REASONS, "ProvisioningFailed"];

/** For a pattern with a known false friend: it holds unless the message also has that. */
export const unless =
  (falseFriend: RegExp, holds: (clue: TriedClue) => boolean) =>
  (clue: TriedClue): boolean =>
    holds(clue) && !falseFriend.test(clue.message);

export const volumeDetails = ({ kind, message }: Clue): Details => ({
  volume: firstCapture(message, /for volume "([^\s"]+)"/),
  stage: kind === "PersistentVolumeClaim" ? "claim" : undefined,
});

export const mountCause = {
  scope: "workload",
  severity: "warning",
  timing: timings.mount,
  explains: ["volume.mount-timeout", "volume.mount-failed"],
  details: volumeDetails,
} satisfies Partial<Cause>;

export const mountOrClaimTiming = ({ stage }: Details): Timing => (stage === "claim" ? timings.claim : timings.mount);

export const mountIsRetried = (target: Target): DraftStep =>
  confirm("The mount is retried within two minutes.", get(target));

export const attachments = (): Command => clusterKubectl("get", "volumeattachments");

/** Only a provisioned volume's name is surely a PersistentVolume's; any other may be the pod's own word for it. */
export function lookAtVolume({ details: { volume } }: Target, text: string): DraftStep {
  const command = volume?.startsWith("pvc-") ? ["describe", "pv", volume] : ["get", "pv", "-o", "wide"];
  return look(text, clusterKubectl(...command));
}

export const mountError = (error: string, more?: Partial<Example>): Example => ({
  reason: "FailedMount",
  message: `MountVolume.SetUp failed for volume "data" : ${error}`,
  ...more,
});

export const attachError = (error: string, more?: Partial<Example>): Example => ({
  reason: "FailedAttachVolume",
  message: `AttachVolume.Attach failed for volume "pvc-41d2" : ${error}`,
  ...more,
});

export const provisionError = (error: string, more?: Partial<Example>): Example => ({
  kind: "PersistentVolumeClaim",
  reason: "ProvisioningFailed",
  message: `failed to provision volume with StorageClass "fast": ${error}`,
  ...more,
});

export const nfsError = (output: string, more?: Partial<Example>): Example =>
  mountError(
    `mount failed: exit status 32\nMounting command: mount\nMounting arguments: -t nfs files.example.com:/media /var/lib/kubelet/pods/1/volumes/data\nOutput: ${output}`,
    more,
  );
