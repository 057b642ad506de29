import type { Target } from "../../finding.ts";
import type { Details } from "../../signal.ts";
import type { Cause, HintDraft } from "../cause.ts";
import {
  clusterKubectl,
  describe,
  describeNode,
  fix,
  look,
  named,
  podsOnNode,
  say,
  theNode,
  workloadName,
} from "../hint-kit.ts";
import { runtimeIsSilent, speaksOfPull } from "../image/shared.ts";
import { patient, type Timing, timings, transient } from "../timing.ts";
import { firstCapture, lacks, says } from "../wording.ts";
import {
  CRASH_LOOPS,
  runcError,
  runtimeSays,
  START_OR_SANDBOX,
  START_REASONS,
  sandboxError,
  startCause,
  startDetails,
  startError,
  startTiming,
} from "./shared.ts";

export const runtimeClassMissing: Cause = {
  ...startCause,
  id: "container.runtime-class-missing",
  label: "a missing runtime handler",
  meaning: "The pod's RuntimeClass does not exist, or the node's runtime has no such handler.",
  match: [
    {
      reason: [...START_OR_SANDBOX, "FailedCreate"],
      message:
        /no runtime for \S+ is configured|failed to find runtime handler|RuntimeHandler \S+ not supported|runtimeclass(?:\.node\.k8s\.io)? \S+ not found|binary not installed|unknown (?:or invalid )?runtime (?:specified|name)/i,
    },
  ],
  details: (clue) => ({
    handler: firstCapture(
      clue.message,
      /(?:no runtime for|runtime ?handler|runtimeclass(?:\.node\.k8s\.io)?) \\*"?([\w.-]+)/i,
    ),
    stage: clue.reason === "FailedCreate" ? "admission" : "sandbox",
  }),
  subject: ({ handler }) => handler,
  scope: "subject",
  timing: ({ stage }) => (stage === "admission" ? timings.admission : timings.sandbox),
  hint: (target) => ({
    title: say`Pods cannot start: ${named("runtime", target.subject, "their runtime")} is not configured`,
    why: "The pod asks for a RuntimeClass that is absent, or whose handler this node's runtime does not know. Usually its installer has not run here, or its config was overwritten.",
    steps: [
      look("See each class's handler and node selector.", clusterKubectl("get", "runtimeclasses", "-o", "yaml")),
      fix("Create the class and add its handler to containerd or CRI-O, or limit the class to nodes that have it."),
    ],
    avoid: "Do not remove runtimeClassName: the pod would lose its sandbox or its GPU.",
  }),
  examples: [sandboxError('failed to get sandbox runtime: no runtime for "runsc" is configured', { subject: "runsc" })],
};

/** The kubelet words the failures of every device plugin and DRA driver alike. */
const isAnyDevice = (message: string): boolean =>
  /Allocate failed|NodePrepareResources|dynamic resources|endpoint not found|CDI device/i.test(message) &&
  !/gpu|nvidia|nvml|cuda/i.test(message);

export const gpuRuntime: Cause = {
  ...startCause,
  id: "container.gpu-runtime",
  label: "a broken GPU stack",
  meaning: "The GPU hook, driver or device plugin fails while a container is being set up.",
  match: [
    {
      reason: START_OR_SANDBOX,
      // The toolkit's own pods and containers are named after it.
      message:
        /(?<!(?:container|pod) \\{0,3}"|_)nvidia-(?:container-(?:cli|runtime|toolkit|hook)|cdi-hook|ctk)[\w.-]{0,12}(?::|`|\\*"| did not)|nvml(?: error|:)|NVML|libnvidia-|nvidia-persistenced\/|NVIDIA Container Runtime|Auto-detected mode as|device plugin PreStart|CDI device|could not select device driver|\/dev\/(?:nvidia|kfd|dri\b)|unsatisfied condition: cuda|endpoint not found in cache/,
      when: ({ message }) => !speaksOfPull(message),
    },
    { reason: "FailedPrepareDynamicResources" },
    { reason: "UnexpectedAdmissionError", message: /Allocate failed|nvidia|gpu/i },
  ],
  hint: (target) => ({
    title: say`Pods of ${workloadName(target)} cannot start: the node cannot hand them ${isAnyDevice(target.message) ? "a device" : "a GPU"}`,
    why: "The node's driver, container toolkit or device plugin fails. Usually the driver is not loaded after a kernel update, or is older than the image's CUDA.",
    steps: [
      look("Check the node's driver, toolkit and device plugin pods.", podsOnNode(target)),
      look(say`For an NVIDIA GPU, check that the driver answers on ${theNode(target)}, or in its driver pod.`, [
        "nvidia-smi",
      ]),
      fix("Repair the first of those that fails. A pod that was rejected outright must be recreated."),
    ],
    avoid: "Do not restart the driver before draining the node: that kills its GPU jobs.",
  }),
  examples: [
    runcError(
      "error running hook #0: exit status 1, stderr: nvidia-container-cli: initialization error: nvml error: driver not loaded",
    ),
    { reason: "FailedPrepareDynamicResources", message: "NodePrepareResources failed for claim ml/train" },
    startError("endpoint not found in cache for a registered resource: amd.com/gpu"),
  ],
};

/** The container is past its start, so `Started` proves nothing. */
const STOP_REASONS = ["Unhealthy", "FailedKillPod", "ExceededGracePeriod", "ContainerGCFailed", "ImageGCFailed"];
const STALLED =
  /deadline ?exceeded|RST_STREAM|task: context canceled|is reserved|is already in use by|operation timeout|due to system load|timed out connecting|did not receive an exit event|ttrpc: closed|Cannot connect to the Docker daemon|code = Unavailable desc = (?:connection error|error reading from server|transport is closing)|timeout waiting for systemd|systemd1': timed out|sd-bus call: Connection timed out|create container timeout|cannot (?:stop|kill) container/i;
const saysNetwork = says(/network for (?:sandbox|pod)|pod network|\bcni\b|networkPlugin/i);
/** The kubelet fetches a container's Secrets and ConfigMaps itself, so that deadline is the API server's. */
const notFromApi = lacks(/\/api\/v1\/namespaces\//);
const stalled = runtimeSays([...START_OR_SANDBOX, "FailedKillPod", "FailedPodSandBoxStatus"], STALLED);

/** `get pods` gives this status without the message that names the cause. */
const configHint = (target: Target): HintDraft => ({
  title: say`Pods of ${workloadName(target)} cannot start: a container's settings cannot be put together`,
  why: "Usually its environment names a Secret, ConfigMap or key that is missing, or it must not run as root and would.",
  steps: [
    look("The Events at the end name what is wrong.", describe(target)),
    fix("Create what is missing, or correct the name. The kubelet tries again by itself."),
  ],
});

const stalledTiming = (details: Details): Timing =>
  transient(details.stage === "stop" ? { ...timings.create, clearedBy: [], stage: undefined } : startTiming(details));

export const runtimeStalled: Cause = {
  ...startCause,
  id: "container.runtime-stalled",
  label: "a stalled container runtime",
  meaning: "The container runtime does not start or stop containers in time, or does not answer.",
  match: [
    { reason: ["ExceededGracePeriod", "ContainerGCFailed"] },
    { reason: "ImageGCFailed", message: /rpc error|operation timeout|Docker daemon/ },
    { reason: "FailedKillPod", message: /KillContainerError/ },
    {
      reason: [...START_OR_SANDBOX, "InspectFailed", "ImageInspectError", "ErrImagePull"],
      kind: "Pod",
      when: (clue) => clue.read(runtimeIsSilent) && !saysNetwork(clue),
    },
    { ...stalled, when: (clue) => stalled.when?.(clue) && !saysNetwork(clue) && notFromApi(clue) },
    // A probe that "errored" was never run, so the dead socket is not the program's.
    { reason: "Unhealthy", message: /^\w+ probe errored/, when: ({ message }) => runtimeIsSilent(message) },
  ],
  details: (clue) => (STOP_REASONS.includes(clue.reason) ? { stage: "stop" } : startDetails(clue)),
  scope: "fleet",
  timing: stalledTiming,
  hint: (target) => ({
    title: "Containers do not start or stop: the node's runtime is stalling",
    why: "Calls to the runtime run out of time, and their retries collide with them. Usually the node's disk is throttled, a mount hangs, or too many pods started at once.",
    steps: [
      look("Check the node's conditions and how many pods it has.", describeNode(target)),
      look(say`On ${theNode(target)}, look for a saturated disk.`, ["iostat", "-x", "5", "3"]),
      fix("Give the disk more IOPS or spread the starts. If the node is idle and still stuck, restart its runtime."),
    ],
    avoid: "Do not delete pods in bulk: that adds to the load.",
  }),
  examples: [
    startError("context deadline exceeded"),
    sandboxError('failed to reserve sandbox name "cart-0_shop_1_0": name "cart-0_shop_1_0" is reserved for "4f1c"'),
    startError("stream terminated by RST_STREAM with error code: CANCEL"),
    { kind: "Node", reason: "ContainerGCFailed", message: "Cannot connect to the Docker daemon" },
    { kind: "Node", reason: "ImageGCFailed", message: "rpc error: code = DeadlineExceeded" },
    { reason: "FailedKillPod", message: "error killing pod: KillContainerError: unable to signal init" },
  ],
};

export const startFailed: Cause = {
  ...startCause,
  id: "container.start-failed",
  label: "container start errors",
  meaning: "A container cannot be created or started, for a reason that no other cause covers.",
  symptom: true,
  match: [
    { reason: START_REASONS.filter((reason) => !reason.startsWith("Failed")) },
    { reason: ["PreCreateHookError", "PreStartHookError"] },
    { reason: "Failed", kind: "Pod", when: ({ warning }) => warning },
    { reason: "FailedSync", kind: "Pod", message: /RunContainerError|CreateContainer/ },
  ],
  timing: patient(timings.create),
  explains: CRASH_LOOPS,
  details: ({ reason }) => (reason === "CreateContainerConfigError" ? { stage: "config" } : {}),
  hint: (target) =>
    target.details.stage === "config"
      ? configHint(target)
      : {
          title: say`Pods of ${workloadName(target)} cannot start: the runtime fails to launch a container`,
          why: "The runtime gave up before the program ran, so there is no log. If it fails on every node, the pod's spec is at fault; if on one, that node's runtime is.",
          steps: [
            look("Read the end of the runtime's error.", describe(target)),
            fix("Correct the setting that it names, or bring that node's runtime and kernel in line with the others."),
          ],
        },
  examples: [
    runcError("can't get final child's PID from pipe: EOF"),
    { reason: "CreateContainerConfigError", message: "" },
  ],
};
