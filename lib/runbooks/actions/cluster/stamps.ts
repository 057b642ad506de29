import type { Action } from "../../../intake/action.ts";
import type { Live, ObjectRequest } from "./live.ts";

/** The ids of the last actions on an object. They are written with the change, so they outlive the agent. */
const STAMP = "fleet-triage/actions";
const STAMPS_KEPT = 10;

const stampsOn = ({ annotations }: Live): string[] => annotations[STAMP]?.split(",") ?? [];

export const isStamped = (object: Live, { id }: Action): boolean => stampsOn(object).includes(id);

const stampFor = (object: Live, { id }: Action): Record<string, string> => ({
  [STAMP]: [...stampsOn(object), id].slice(-STAMPS_KEPT).join(","),
});

/** Changes the spec of the object as it was read, and of no later version. */
export function stampedPatch(object: Live, action: Action, spec: object): ObjectRequest {
  const { uid, resourceVersion } = object;
  const annotations = stampFor(object, action);
  return { method: "PATCH", object, body: { metadata: { uid, resourceVersion, annotations }, spec } };
}

/** Likewise, but it replaces these whole, where a merge would keep what they lack. */
export function stampedReplacement(object: Live, action: Action, template: object, annotations: object): ObjectRequest {
  const body = [
    // A stale version that is written gives a conflict, which is checked again. One that is tested gives only a 422.
    { op: "replace", path: "/metadata/resourceVersion", value: object.resourceVersion },
    { op: "replace", path: "/metadata/uid", value: object.uid },
    { op: "add", path: "/metadata/annotations", value: { ...annotations, ...stampFor(object, action) } },
    { op: "replace", path: "/spec/template", value: template },
  ];
  return { method: "PATCH", object, body };
}
