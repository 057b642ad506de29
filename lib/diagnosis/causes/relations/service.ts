import { minutes } from "../../../core/time.ts";
import type { Target } from "../../finding.ts";
import { type Cause, type Command, code, type HintDraft } from "../cause.ts";
import { CRASH_LOOPS } from "../container/shared.ts";
import { clusterKubectl, confirm, describe, fix, get, kubectl, look, named, say, workloadName } from "../hint-kit.ts";
import { comparison, IN_GIT, mismatchTiming, onTemplate } from "./shared.ts";

const fromState = {
  match: [],
  examples: [],
  scope: "workload",
  severity: "warning",
  timing: mismatchTiming,
} satisfies Partial<Cause>;

const LABEL = /^[\w./-]+=[\w.-]*$/;

const theService = ({ object }: Target) => named("Service", object.name);

const endpoints = (target: Target, service = target.object.name): Command =>
  kubectl(target, "get", "endpointslices", "-l", `kubernetes.io/service-name=${service}`);

function patchService(target: Target, changes: Record<string, unknown>): Command {
  const patch = Object.entries(changes).map(([path, value]) => ({ op: "add", path, value }));
  return kubectl(target, "patch", "service", target.object.name, "--type=json", "-p", JSON.stringify(patch));
}

const editService = (target: Target): Command => kubectl(target, "edit", "service", target.object.name);

const selectorMismatch: Cause = {
  ...fromState,
  id: "service.selector-mismatch",
  label: "a Service that misses its pods",
  meaning: "A Service's selector misses the pods of a workload that nearly fits it.",
  hint: (target) => {
    const pairs = target.details.selector?.split(",") ?? [];
    const isWhole = pairs.length > 0 && pairs.every((pair) => LABEL.test(pair));
    const selector = Object.fromEntries(pairs.map((pair) => pair.split("=")));
    return {
      title: say`${theService(target)} does not reach its pods: its selector misses them`,
      why: comparison(target, "A Service sends traffic only to pods that have every label of its selector."),
      steps: [
        look("See the pods' labels.", kubectl(target, "get", "pods", "--show-labels")),
        fix(
          `Select those pods. ${IN_GIT}`,
          isWhole ? patchService(target, { "/spec/selector": selector }) : editService(target),
        ),
        confirm("The pods' addresses then appear.", endpoints(target)),
      ],
      avoid: "Do not relabel running pods: their controller would disown and replace them.",
    };
  },
};

const lostPortHint = (target: Target, port: number): HintDraft => ({
  title: say`${theService(target)} does not offer the port that its callers use`,
  why: comparison(target, "A Service takes calls only on its own ports."),
  steps: [
    look("See its ports.", describe(target)),
    fix(
      `Offer that port, unless it is the callers that should change. ${IN_GIT}`,
      patchService(target, { "/spec/ports/0/port": port }),
    ),
  ],
});

const portMismatch: Cause = {
  ...fromState,
  id: "service.port-mismatch",
  label: "a Service that sends to the wrong port",
  meaning:
    "A Service's target port or protocol is none that its pods serve, or it lacks the port that all its callers use.",
  hint: (target) => {
    const { portIndex, targetPort, protocol, calledPort } = target.details;
    if (calledPort) return lostPortHint(target, Number(calledPort));
    const path = `/spec/ports/${portIndex}`;
    const changes = { [`${path}/targetPort`]: Number(targetPort), [`${path}/protocol`]: protocol };
    return {
      title: say`${theService(target)} sends traffic to a port that its pods do not serve`,
      why: comparison(target, "Calls to the Service fail even while its pods are ready."),
      steps: [
        look("See where the Service sends traffic.", describe(target)),
        fix(
          `Send it to the pods' port. ${IN_GIT}`,
          portIndex && targetPort && protocol ? patchService(target, changes) : editService(target),
        ),
        confirm("The endpoints then show that port.", endpoints(target)),
      ],
    };
  },
};

const addressUnknown: Cause = {
  ...fromState,
  id: "service.address-unknown",
  label: "an address that leads nowhere",
  meaning:
    "A workload's setting names a Service, or a port of one, that does not exist, or a failing container calls another address in that Service's place.",
  explains: ["container.dependency-unreachable", "container.name-unresolved", ...CRASH_LOOPS],
  hint: (target) => {
    const { setting, value, presumed, astray, serviceNamespace = target.object.namespace } = target.details;
    const container = target.container ? ["-c", target.container.name] : [];
    const command =
      setting && value ? onTemplate(target, ["set", "env"], ...container, `${setting}=${value}`) : undefined;
    return {
      title: say`Pods of ${workloadName(target)} call ${target.subject ? code(target.subject) : "an address"}, ${astray ? "and not the Service that the setting is named for" : `which no Service ${presumed ? "in the input " : ""}offers`}`,
      why: comparison(
        target,
        astray
          ? "The container keeps failing."
          : presumed
            ? "Unless it was left out, no call can succeed."
            : "No call to that address can succeed.",
      ),
      steps: [
        look(
          "See the Services and their ports.",
          clusterKubectl(serviceNamespace && "-n", serviceNamespace, "get", "services"),
        ),
        command
          ? fix(`Correct the setting, unless it is the Service that should change. ${IN_GIT}`, command)
          : fix("Correct the setting, or create the Service or port that it names.", onTemplate(target, ["edit"])),
      ],
    };
  },
};

const noEndpoints: Cause = {
  ...fromState,
  id: "service.no-endpoints",
  label: "a Service with no ready endpoint",
  meaning:
    "A Service that something calls, or that selects a workload's leader, has had no ready endpoint for five minutes.",
  symptom: true,
  timing: { ...mismatchTiming, settle: minutes(5) },
  hint: (target) => ({
    title: say`${theService(target)} has no ready endpoint`,
    why: comparison(target, "Every call to the Service fails."),
    steps: [
      look("See the pods, with their labels.", kubectl(target, "get", "pods", "--show-labels")),
      fix("Get its pods ready. If it has none, deploy them, or correct the selector."),
      confirm("The pods' addresses then appear.", endpoints(target)),
    ],
  }),
};

const scaledToZero: Cause = {
  ...fromState,
  id: "workload.scaled-to-zero",
  label: "a workload at zero that others need",
  meaning: "A workload has no replicas while another still calls its Service, and nothing says that it is parked.",
  timing: { ...mismatchTiming, settle: minutes(5) },
  hint: (target) => ({
    title: say`${workloadName(target, "A workload")} is scaled to zero, and others still call it`,
    why: comparison(target, "Those calls fail until it has a pod again."),
    steps: [
      look("See who scaled it down.", get(target, "-o", "yaml", "--show-managed-fields")),
      fix("Bring it back, with as many replicas as it needs.", onTemplate(target, ["scale"], "--replicas=1")),
      fix("Or, if it is meant to be off, mark it as parked.", onTemplate(target, ["annotate"], "parked=true")),
    ],
  }),
};

export const serviceCauses: Cause[] = [selectorMismatch, portMismatch, addressUnknown, noEndpoints, scaledToZero];
