import type { Target } from "../../finding.ts";
import { type Cause, code, type HintDraft } from "../cause.ts";
import { clusterKubectl, describe, fix, look, named, naming, say } from "../hint-kit.ts";
import { REFUSED_CHANGE } from "../nameless.ts";
import {
  CREATE_FAILED,
  failedCreate,
  KEEP_RUNNING_PODS,
  NOT_FROM_A_CONTROLLER,
  refusedByApi,
  refusedThings,
} from "./shared.ts";

function refusedManifestHint({ details: { unknownKind, field }, message }: Target): HintDraft {
  if (unknownKind) {
    return {
      title: say`A change is refused: the cluster does not serve ${named("kind", unknownKind)}`,
      why: "Its CustomResourceDefinition is not installed, or the manifest asks for an API version that this cluster lacks.",
      steps: [
        look("See which kinds and versions are served", clusterKubectl("api-resources")),
        fix("Install the definition first or correct apiVersion, then repeat your command."),
      ],
    };
  }
  const isFixed = /field is immutable|updates to \w+ spec for fields other than|is immutable after creation/.test(
    message,
  );
  return {
    title: say`A change is refused: ${field ? code(field) : "a field"} ${isFixed ? "cannot be changed" : "is invalid"}`,
    why: isFixed
      ? "The object exists already, and this field is fixed when an object is made."
      : "The API server checked the object, and did not store it.",
    steps: [
      look("Compare the manifest with the field that the error names."),
      fix(
        isFixed
          ? "Keep the old value, or plan to delete the object and make it anew."
          : "Correct the field, then repeat your command.",
      ),
    ],
  };
}

export const invalidSpec: Cause = {
  ...refusedByApi,
  id: "admission.invalid-spec",
  label: "an invalid pod template",
  meaning: "The object that a controller tries to create is invalid, or names a PriorityClass that does not exist.",
  match: [
    { message: /no PriorityClass with name (?<priorityClass>[\w.-]{1,253}) was found/ },
    { reason: CREATE_FAILED, message: / is invalid(?:: \[?(?<field>[a-z][\w.[\]-]{0,200}):)?/ },
    {
      message: /\b[A-Z][\w.]{1,80} "[\w.-]{0,253}" is invalid: \[?(?<field>[a-z][\w.[\]-]{0,200}):/,
      when: ({ warning, kind }) => warning && !NOT_FROM_A_CONTROLLER.includes(kind),
    },
    { kind: REFUSED_CHANGE, message: /no matches for kind "(?<unknownKind>\w{1,100})"/ },
    { kind: "Pod", reason: "FailedValidation" },
    {
      reason: CREATE_FAILED,
      message:
        /cannot be handled as a|operation does not apply|priorityClass is not permitted|integer value of priority|Overhead (?:doesn't match|set without)|conflict(?:s with|: runtimeClass)/,
    },
  ],
  variant: ({ details }) => details.priorityClass ?? details.unknownKind ?? details.field,
  hint: (target) => {
    const { priorityClass, field } = target.details;
    if (priorityClass) {
      return {
        title: say`Pods cannot be created: ${named("PriorityClass", priorityClass)} is missing`,
        why: "The pod template names a PriorityClass that this cluster does not have.",
        steps: [
          look("List the classes", clusterKubectl("get", "priorityclasses")),
          fix("Create the class or correct priorityClassName."),
        ],
        avoid: KEEP_RUNNING_PODS,
      };
    }
    if (target.object.kind === REFUSED_CHANGE) return refusedManifestHint(target);
    return {
      title: `${refusedThings(target)} cannot be created: their template is invalid`,
      why: "Some fields are checked only when the object is made, or after a webhook has changed it, so the workload itself was accepted.",
      steps: [
        look("Read the error beside the template", describe(target)),
        fix(
          naming(
            "Correct ",
            field,
            " in the workload's source.",
            "Correct the field that the error names in the workload's source.",
          ),
        ),
      ],
      avoid: KEEP_RUNNING_PODS,
    };
  },
  examples: [
    failedCreate('Pod "cart-x" is invalid: spec.containers[0].image: Required value'),
    failedCreate('pods "cart-" is forbidden: no PriorityClass with name urgent was found'),
    {
      kind: "Workflow",
      reason: "WorkflowFailed",
      message: 'Pod "etl" is invalid: spec.volumes[1].name: Duplicate value',
    },
    failedCreate("add operation does not apply: doc is missing path"),
    { reason: "FailedValidation", message: "Error validating pod etl from file, ignoring" },
    {
      kind: "PersistentVolumeClaim",
      reason: "ProvisioningFailed",
      message: 'PersistentVolume "pvc-41d2" is invalid: spec.capacity: Required value',
      goesTo: "volume.provision-failed",
    },
  ],
};
