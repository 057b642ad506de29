// The causes that a crashed container's last words name.
import { shorten } from "../../../core/text/clean.ts";
import type { Phrase } from "../../../core/text/hint.ts";
import { minutes } from "../../../core/time.ts";
import type { Target } from "../../finding.ts";
import type { Details } from "../../signal.ts";
import { type Cause, type CauseOverride, type Command, code, type HintDraft } from "../cause.ts";
import { CRASH_LOOPS } from "../container/shared.ts";
import {
  clusterKubectl,
  confirm,
  type DraftStep,
  fields,
  fix,
  kubectl,
  logs,
  look,
  rollout,
  say,
  workloadName,
} from "../hint-kit.ts";
import { type Timing, timings } from "../timing.ts";

interface Story {
  scope?: Cause["scope"];
  label: string;
  /** Completes "A container's last words say that ...". */
  meaning: string;
  /** Completes "Containers of X keep crashing: ...". */
  title: (subject: Phrase | undefined, target: Target) => Phrase | string;
  why: string;
  check: (target: Target) => DraftStep;
  repair: (target: Target) => DraftStep;
}

/** It must last as a crash loop must. Each run has one ending, so later words replace earlier ones. */
const inLoop: Timing = { ...timings.restart, stage: "run" };
/** A Job retries, so an attempt's last words are told when the Job gives up, or when attempts keep ending so. */
const inJob: Timing = { ...timings.job, opens: "repeated", settle: minutes(10), stage: "run" };
const timing = ({ lastRun }: Details): Timing => (lastRun ? inJob : inLoop);

function onWorkload(target: Target, ...verb: string[]): Command | undefined {
  const { kind, name } = target.workload ?? {};
  return rollout(target, "status") && kubectl(target, ...verb, `${kind?.toLowerCase()}/${name}`);
}

const edit = (text: string) => (target: Target) => fix(text, onWorkload(target, "edit"));
const restart = (text: string) => (target: Target) => fix(text, rollout(target, "restart"));
const undo = (text: string) => (target: Target) => {
  const command = rollout(target, "undo");
  return fix(command ? `${text} If a rollout brought this, go back:` : text, command);
};
const spec = (text: string, template: string) => (target: Target) => confirm(text, fields(target, template));
const inSpec = (...keys: string[]): string => keys.map((key) => `{.spec..${key}}`).join(" ");
const environment = (text: string): Story["check"] => spec(text, inSpec("env", "envFrom"));
const image = spec("See which image runs.", inSpec("image"));
const account = spec("See which ServiceAccount it uses.", "{.spec.serviceAccountName}");

const STORIES: Record<string, Story> = {
  "container.dependency-unreachable": {
    label: "an unreachable dependency",
    meaning: "a connection was refused or timed out",
    title: (peer) => say`they cannot reach ${peer ?? "something that they depend on"}`,
    why: "The program exits when a connection fails. What it calls is down, the address or port is wrong, or a NetworkPolicy is in the way.",
    check: (target) =>
      confirm("See whether that address has ready endpoints on that port.", kubectl(target, "get", "endpointslices")),
    repair: edit("Bring the dependency back, or correct its address and port."),
  },
  "container.name-unresolved": {
    label: "a name that does not resolve",
    meaning: "a host name does not resolve",
    title: (host) => say`${host ?? "a host name"} does not resolve`,
    why: "The program exits when DNS gives no address. The name is misspelt, its Service is absent or in another namespace, or the pod cannot use the cluster's DNS.",
    check: () => confirm("Look for a Service of that name.", clusterKubectl("get", "services", "-A")),
    repair: edit("Correct the name or create the Service. If both are right, check the pod's dnsPolicy and dnsConfig."),
  },
  "container.tls-failed": {
    label: "a refused certificate",
    meaning: "it refuses a peer's certificate",
    title: (host) => say`they refuse the certificate of ${host ?? "a peer"}`,
    why: "The peer's certificate has expired, is for another name, or comes from an authority that the container does not trust.",
    check: spec("See which CA bundle is mounted.", inSpec("volumeMounts")),
    repair: edit("Renew the certificate, call it by a name that it holds, or mount its CA."),
  },
  "container.login-refused": {
    label: "a refused login",
    meaning: "a database or broker refuses its credentials",
    title: (_, { subject }) => `${subject ?? "a server"} refuses their login`,
    why: "The server answers, but does not accept this user and password. Often the password was changed on one side only.",
    check: environment("See where its credentials come from."),
    repair: restart("Correct the credentials or the user's grants, then restart."),
  },
  "container.dependency-full": {
    // The words name no server, and all of a database's clients say them at once.
    scope: "namespace",
    label: "a full or read-only database",
    meaning: "a database has too many connections or is read-only",
    title: (_, { subject }) =>
      subject === "read-only" ? "their database is read-only" : "their database takes no more connections",
    why: "The database answers but turns the work away: its connections are used up, or this address leads to a replica that cannot write.",
    check: environment("See which database it uses, and the size of its pool."),
    repair: ({ subject, ...target }) =>
      restart(
        subject === "read-only"
          ? "Point it at the primary, or make the database writable, then restart."
          : "Raise the database's connection limit or shrink its clients' pools, then restart.",
      )(target),
  },
  "container.port-taken": {
    label: "a port in use",
    meaning: "its port is already in use",
    title: (_, { subject }) => `${subject ?? "their port"} is already in use`,
    why: "Something else listens there. A pod's containers share their ports, and with hostNetwork they share the node's too.",
    check: spec("See who else may hold the port.", inSpec("hostNetwork", "ports", "args")),
    repair: edit("Give one of the two another port."),
  },
  "container.permission-denied": {
    label: "a denied file or port",
    meaning: "it may not use a file or a low port, or its file system is read-only",
    title: (thing) => say`they may not use ${thing ?? "a file or port"}`,
    why: "The container's user lacks the right: a volume belongs to another user, the file system is read-only, or the port is below 1024.",
    check: spec("See its user and mounts.", inSpec("securityContext", "volumeMounts")),
    repair: edit("Set fsGroup or runAsUser to fit the files, mount a writable volume there, or use a higher port."),
  },
  "container.disk-full": {
    label: "a full volume",
    meaning: "there is no space left where it writes",
    title: () => "no space is left where they write",
    why: "A write failed because a volume, or the node's own disk, has run out of space or inodes.",
    check: spec("See which volumes it writes to.", "{.spec.volumes}"),
    repair: (target) => fix("Free some space, or raise the claim's storage request.", kubectl(target, "get", "pvc")),
  },
  "container.files-exhausted": {
    label: "too many open files",
    meaning: "it has run out of file handles or inotify watches",
    title: () => "they run out of file handles",
    why: "The program leaks handles, or the node's limit on open files or inotify watches is too low for the pods on it.",
    check: spec("See its node. If only that node's pods fail, the limit is the node's.", "{.spec.nodeName}"),
    repair: undo("Raise the node's fs.inotify or open-file limits, or fix the leak."),
  },
  "container.config-invalid": {
    label: "a bad setting",
    meaning: "a variable is unset, or a config file or flag is absent or wrong",
    title: (setting) => say`${setting ?? "a setting"} is missing or wrong`,
    why: "The program refuses to start with its present variables, flags or config file.",
    check: spec("See what it is given.", inSpec("args", "env", "envFrom", "volumeMounts")),
    repair: edit("Supply or correct the setting, in the pod template or in its ConfigMap or Secret."),
  },
  "container.module-missing": {
    label: "a missing library",
    meaning: "a library, module or class is absent",
    title: (name) => say`${name ?? "a library"} cannot be loaded`,
    why: "The image lacks code that the program loads, or a volume is mounted over it.",
    check: image,
    repair: undo("Rebuild the image with what is missing."),
  },
  "container.runtime-mismatch": {
    label: "the wrong runtime version",
    meaning: "it was built for another version of its language's runtime",
    title: () => "they were built for another runtime version",
    why: "The image's Java, Node.js, Ruby or PHP is not the version that the program was built for.",
    check: image,
    repair: undo("Build and run with the same version."),
  },
  "container.heap-exhausted": {
    label: "a full heap",
    meaning: "it reached its runtime's own heap limit",
    title: () => "their heap is full",
    why: "The language's runtime gave up at its own memory limit. The kernel did not kill it, so a higher container limit alone may not help.",
    check: spec("Compare its heap setting with its memory limit.", inSpec("args", "env", "resources")),
    repair: edit("Raise the heap (-Xmx, --max-old-space-size) and keep it below the memory limit, or fix the leak."),
  },
  "container.migration-failed": {
    label: "a failed migration",
    meaning: "a schema migration failed, or its data is of another version",
    title: () => "their data does not fit this version",
    why: "The schema or the data files are not what this version expects: a migration failed or has not run, or an upgrade skipped a step.",
    check: image,
    repair: () =>
      fix("Back up the data. Then repair or run the migration, or return to the version that wrote the data."),
  },
  "container.rbac-denied": {
    label: "a forbidden API call",
    meaning: "the API server forbids its ServiceAccount",
    title: (resource) => say`their ServiceAccount may not use ${resource ?? "the API"}`,
    why: "The program calls the Kubernetes API, and no Role bound to its ServiceAccount allows that call.",
    check: account,
    repair: restart("Bind a Role with that verb and resource to the ServiceAccount, then restart."),
  },
  "container.crd-missing": {
    label: "a missing CRD",
    meaning: "the API server does not serve a kind that it needs",
    title: (kind) => say`the cluster does not serve ${kind ?? "a kind that they need"}`,
    why: "The CustomResourceDefinition is not installed, or not in the version that the program asks for.",
    check: () => confirm("Look for the kind and its version.", clusterKubectl("api-resources")),
    repair: restart("Install the CRDs that come with this version, then restart."),
  },
  "container.lease-lost": {
    label: "a lost leader lease",
    meaning: "it lost its leader election",
    title: () => "they lose their leader lease",
    why: "A controller exits when it cannot renew its lease in time. The API server is slow or out of reach, or the container is short of CPU.",
    check: () => confirm("Check the API server.", clusterKubectl("get", "--raw", "/readyz?verbose")),
    repair: edit("If the API server is well, raise the CPU limit or the lease's renew deadline."),
  },
  "container.cloud-denied": {
    label: "refused cloud credentials",
    meaning: "it has no cloud credentials, or they are refused",
    title: (_, { subject }) => `they have no access to ${subject ?? "their cloud"}`,
    why: "The cloud's SDK finds no credentials, or the identity that it finds may not make the call.",
    check: account,
    repair: restart("Link the ServiceAccount to a cloud identity that has the permission, then restart."),
  },
  "container.native-crash": {
    label: "a native crash",
    meaning: "it died of a segmentation fault, an illegal instruction or an abort",
    title: (signal) => (signal ? say`they die of ${signal}` : "they were built for a newer CPU"),
    why: "Native code failed. SIGILL means a build for a newer CPU; the others mean a bug, or a library that does not fit the image or kernel.",
    check: image,
    repair: undo("Use a build that suits these nodes, or report the bug."),
  },
  "container.unhandled-error": {
    label: "an unhandled error",
    meaning: "it panicked, or threw an exception that nothing caught",
    title: () => "the program hits an error that it does not handle",
    why: "The program ends in a panic or an uncaught exception. Its stack trace shows where.",
    check: image,
    repair: undo("Fix the code, or the input that it fails on."),
  },
};

/** Causes that the kubelet reports too, and which keep its timing and hint when it does. */
const ALSO_REPORTED: Record<string, Pick<Story, "title" | "why" | "check" | "repair">> = {
  "image.platform-mismatch": {
    title: () => "the image is not built for their node",
    why: "An exec format error means that the program is for another CPU architecture, or that a script has no #! line.",
    check: ({ node }) =>
      confirm("See the nodes' architectures.", clusterKubectl("get", "nodes", node, "-L", "kubernetes.io/arch")),
    repair: edit("Publish the image for that architecture, or add a nodeSelector on kubernetes.io/arch."),
  },
  "container.command-invalid": {
    title: (name) => say`${name ?? "their command"} cannot be run`,
    why: "The command, or the interpreter or loader that it needs, is not in the image or may not be executed.",
    check: spec("See the image and its command.", inSpec("image", "command", "args")),
    repair: undo("Correct the command, or add it to the image."),
  },
};

function hintOf(story: (typeof ALSO_REPORTED)[string], target: Target): HintDraft {
  const { subject, details, container } = target;
  const what = story.title(subject ? [code(subject)] : undefined, target);
  const line = details.lastWords && code(shorten(details.lastWords, 200));
  return {
    title: say`${container?.init ? "Init containers" : "Containers"} of ${workloadName(target)} ${details.lastRun ? "failed" : "keep crashing"}: ${what}`,
    why: story.why,
    steps: [
      look(
        line ? say`Read what led to its last words: ${line}` : "Read the end of the last run's log.",
        details.lastRun ? logs(target) : logs(target, "--previous"),
      ),
      story.check(target),
      story.repair(target),
    ],
  };
}

export const isLastWordsCause = (id: string): boolean => Object.hasOwn(STORIES, id) || Object.hasOwn(ALSO_REPORTED, id);

export const lastWordsCauses: readonly Cause[] = Object.entries(STORIES).map(([id, story]) => ({
  id,
  label: story.label,
  meaning: `A crashed container's last words show that ${story.meaning}.`,
  match: [],
  scope: story.scope ?? "workload",
  severity: "warning",
  timing,
  explains: CRASH_LOOPS,
  hint: (target) => hintOf(story, target),
  examples: [],
}));

export const BY_LAST_WORDS: Record<string, CauseOverride> = Object.fromEntries(
  Object.entries(ALSO_REPORTED).map(([id, story]) => [
    id,
    { timing, explains: CRASH_LOOPS, hint: (target: Target) => hintOf(story, target) },
  ]),
);
