// The causes that a comparison of objects shows. Events show some of them too, with less to say.
import { minutes } from "../../../core/time.ts";
import type { Target } from "../../finding.ts";
import type { Details } from "../../signal.ts";
import type { Cause, CauseOverride, Command, HintDraft } from "../cause.ts";
import { CRASH_LOOPS } from "../container/shared.ts";
import {
  clusterKubectl,
  confirm,
  fields,
  fix,
  get,
  kubectl,
  logs,
  look,
  named,
  say,
  workloadName,
} from "../hint-kit.ts";
import { probeSettings, probeTitle } from "../probe/shared.ts";
import { type Timing, timings } from "../timing.ts";
import { serviceCauses } from "./service.ts";
import { comparison, IN_GIT, mismatchTiming, onTemplate } from "./shared.ts";

const HANDLERS: Record<string, string> = { http: "httpGet", https: "httpGet", grpc: "grpc", tcp: "tcpSocket" };

/** A strategic merge patch, which finds the container by its name. */
function patchContainer(target: Target, change: object): Command | undefined {
  const { name, init } = target.container ?? {};
  const spec = { [init ? "initContainers" : "containers"]: [{ name, ...change }] };
  return name ? onTemplate(target, ["patch"], "-p", JSON.stringify({ spec: { template: { spec } } })) : undefined;
}

const probe = {
  timing: (details: Details): Timing => ({
    ...(details.probe === "readiness" ? timings.readiness : timings.liveness),
    opens: "definite",
    settle: minutes(3),
  }),
  explains: ["probe.refused", "probe.timeout", "probe.bad-status", "probe.restarted", ...CRASH_LOOPS],
};

function probeHint(target: Target, fault: string, repair: string, change: object | undefined): HintDraft {
  const { probe: type } = target.details;
  const effect = type === "readiness" ? "So the pod gets no traffic." : "So the kubelet keeps killing the container.";
  return {
    title: probeTitle(target, fault),
    why: comparison(target, effect),
    steps: [
      look("See what the probe asks for.", probeSettings(target)),
      fix(
        `${repair} ${IN_GIT}`,
        change ? patchContainer(target, { [`${type}Probe`]: change }) : onTemplate(target, ["edit"]),
      ),
    ],
    avoid: "Do not remove the probe: nothing would notice when the program does fail.",
  };
}

function protocolChange({ handler = "", meantHandler = "", port }: Details): object | undefined {
  const [from, to] = [HANDLERS[handler], HANDLERS[meantHandler]];
  if (!from || !to) return undefined;
  return {
    [from]: null,
    [to]: { port: Number(port), scheme: to === "httpGet" ? meantHandler.toUpperCase() : undefined },
  };
}

/** Autoscalers and node agents taint a node that is on its way in or out. */
const IN_TRANSIT = /^[^=:]*(?:not-?ready|uninitiali[sz]ed|unregistered|ToBeDeleted|disrupt|startup-taint)/i;

const keptOffNodes = { timing: timings.schedule, explains: ["schedule.node-affinity", "schedule.failed"] };

export const BY_COMPARISON: Record<string, CauseOverride> = {
  "probe.wrong-port": {
    ...probe,
    hint: (target) => {
      const handler = HANDLERS[target.details.handler ?? ""];
      const change = handler ? { [handler]: { port: Number(target.details.meantPort) } } : undefined;
      return probeHint(target, "asks the wrong port", "Point the probe at the port that is served.", change);
    },
  },
  "probe.wrong-protocol": {
    ...probe,
    hint: (target) =>
      probeHint(
        target,
        "speaks the wrong protocol",
        "Give the probe the port's protocol.",
        protocolChange(target.details),
      ),
  },
  "container.oom-killed": {
    hint: (target) => ({
      title: say`Pods of ${workloadName(target)} cannot start: their memory limit is too low`,
      why: comparison(target, "The runtime itself needs more than that to set a container up."),
      steps: [
        look("See the limits.", fields(target, "{.spec..resources}")),
        fix(`Raise the limit, and check its unit. ${IN_GIT}`, onTemplate(target, ["edit"])),
      ],
    }),
  },
  "container.port-taken": {
    hint: (target) => ({
      title: say`Containers of ${workloadName(target)} keep crashing: two of them ask for ${target.subject ?? "one port"}`,
      why: comparison(target, "A pod's containers share their ports, so only one can listen there."),
      steps: [
        look("See whether its log says that the address is in use.", logs(target, "--previous")),
        fix(`Move one of them to another port. ${IN_GIT}`, onTemplate(target, ["edit"])),
      ],
    }),
  },
  "schedule.no-nodes": {
    ...keptOffNodes,
    variant: () => "cordoned",
    hint: (target) => ({
      title: "Pods cannot be scheduled: the nodes that they ask for are cordoned",
      why: comparison(target, "The scheduler places nothing on a cordoned node."),
      steps: [
        look("See why the node was cordoned.", clusterKubectl("describe", "node", target.details.node)),
        fix("Open it again if its maintenance is over.", clusterKubectl("uncordon", target.details.node)),
      ],
      avoid: "Do not drop the selector: the pod may need what only those nodes have.",
    }),
  },
  "schedule.untolerated-taint": {
    ...keptOffNodes,
    hint: (target) => {
      const { node, taint = "" } = target.details;
      const isSick = /^node\.(?:cloudprovider\.)?kubernetes\.io\//.test(taint);
      return {
        title: "Pods cannot be scheduled: the nodes that they ask for are tainted",
        why: comparison(target, "Its selector rules out every other node."),
        steps: [
          look("See the node's taints and conditions.", clusterKubectl("describe", "node", node)),
          ...(isSick
            ? [fix("Heal or replace the node. Kubernetes lifts its own taints afterwards.")]
            : IN_TRANSIT.test(taint)
              ? [fix("That node is joining or leaving. Get it ready, or add another of its kind.")]
              : [
                  fix("If the workload belongs there, add a toleration.", onTemplate(target, ["edit"])),
                  fix("Or lift the taint, if its reason is gone.", clusterKubectl("taint", "node", node, `${taint}-`)),
                ]),
        ],
        avoid: "Do not tolerate every taint: the pod would also land on dead and draining nodes.",
      };
    },
  },
  "volume.class-missing": {
    timing: timings.claim,
    explains: ["volume.provisioner-absent"],
    hint: (target) => ({
      title: say`Claims stay Pending: ${named("StorageClass", target.subject)} is missing`,
      why: comparison(target, "Nothing can provision the claim without its class."),
      steps: [
        look("See the classes, and which one is the default.", clusterKubectl("get", "storageclasses")),
        fix("Create a class of that name, or correct the manifest and recreate the claim, which holds no data yet."),
        confirm("The claim then binds by itself.", get(target)),
      ],
      avoid: "Do not edit the claim's class, which is immutable, or fall back on hostPath.",
    }),
  },
  "admission.quota": {
    timing: ({ refusedKind }) =>
      refusedKind === "claim" ? { ...mismatchTiming, clearedBy: ["Scheduled"] } : mismatchTiming,
    explains: ["schedule.claim-unbound", "schedule.failed"],
    hint: (target) => {
      const { refusedKind = "object", quota, uncalled } = target.details;
      const workload = workloadName(target, "A workload");
      return {
        title: uncalled
          ? say`${workload} has no Service, and ${named("quota", quota)} has no room for one`
          : say`${workload} lacks its ${refusedKind}: ${named("quota", quota)} has no room for it`,
        why: comparison(
          target,
          uncalled
            ? "The quota may have refused one, but nothing shows that one was applied or is called."
            : "Most likely the quota refused it, which only whoever applied it was told.",
        ),
        steps: [
          look("Compare what is used with what is allowed.", kubectl(target, "describe", "quota", quota)),
          fix(
            uncalled
              ? "If its manifests have a Service, free some of the quota or raise it, then apply them again."
              : `Free some of the quota or raise it, then apply the ${refusedKind} again.`,
            kubectl(target, "edit", "quota", quota),
          ),
        ],
        avoid: "Do not delete the quota: it protects the cluster's other tenants.",
      };
    },
  },
};

const fromState = { match: [], examples: [], scope: "workload", severity: "warning" } satisfies Partial<Cause>;

const tooEarly: Cause = {
  ...fromState,
  ...probe,
  id: "probe.too-early",
  label: "a probe that kills a starting container",
  meaning: "A liveness or startup probe kills the container each time before it has opened its port.",
  hint: (target) => {
    const { port, probe: type } = target.details;
    const patience = { periodSeconds: 10, failureThreshold: 30 };
    const change =
      type === "startup"
        ? { startupProbe: patience }
        : port && { startupProbe: { tcpSocket: { port: Number(port) }, ...patience } };
    return {
      title: probeTitle(target, "gives them too little time to start"),
      why: comparison(target, "So every start is cut short."),
      steps: [
        look("See how far the killed run got.", logs(target, "--previous")),
        fix(`Allow five minutes with a startup probe. ${IN_GIT}`, change ? patchContainer(target, change) : undefined),
      ],
      avoid: "Do not remove the liveness probe: nothing would notice when the program hangs.",
    };
  },
};

const schedulerDown: Cause = {
  ...fromState,
  id: "schedule.scheduler-down",
  label: "a scheduler that does not answer",
  meaning: "Pods wait for a node, and their scheduler has said nothing about them.",
  scope: "subject",
  severity: "critical",
  timing: { ...timings.schedule, patience: undefined },
  hint: (target) => ({
    title: "Pods stay Pending: their scheduler does not answer",
    why: comparison(
      target,
      "It is down or cannot reach the API server, or the pod names a scheduler that is not installed.",
    ),
    steps: [
      look("See which scheduler the pod asks for.", fields(target, "{.spec.schedulerName}")),
      look(
        "See when the default one last renewed its lease.",
        clusterKubectl("-n", "kube-system", "describe", "lease", "kube-scheduler"),
      ),
      fix("Get that scheduler running, or correct the name. On a managed cluster, tell the provider."),
    ],
    avoid: "Do not delete or restart pods: their replacements would get no node either.",
  }),
};

const claimMismatch: Cause = {
  ...fromState,
  id: "volume.claim-mismatch",
  label: "a claim that no volume fits",
  meaning: "Volumes of a claim's class exist, but none fits its size, access mode or selector, or all are taken.",
  match: [{ reason: "VolumeMismatch" }],
  examples: [
    {
      kind: "PersistentVolumeClaim",
      reason: "VolumeMismatch",
      message: 'Cannot bind to requested volume "disk": storageClassName does not match',
    },
  ],
  timing: timings.claim,
  explains: ["volume.class-missing", "volume.provision-failed", "volume.provisioner-absent"],
  hint: (target) => {
    const { volume, released } = target.details;
    const release = JSON.stringify({ spec: { claimRef: null } });
    return {
      title: say`Claim ${workloadName(target)} stays Pending: no volume on offer fits it`,
      why: comparison(target, "No provisioner will make another."),
      steps: [
        look("See what the claim asks for.", fields(target, "{.spec}")),
        look("See what is on offer.", clusterKubectl("get", "persistentvolumes", "--show-labels")),
        released && volume
          ? fix(
              "If this claim may have the old data, free the volume.",
              clusterKubectl("patch", "persistentvolume", volume, "-p", release),
            )
          : fix("Create a volume that fits, or correct the manifest and recreate the claim, which holds no data yet."),
      ],
      avoid: "Do not delete another claim to free its volume: its data may go with it.",
    };
  },
};

export const relationCauses: Cause[] = [...serviceCauses, tooEarly, schedulerDown, claimMismatch];
