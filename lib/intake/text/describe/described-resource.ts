import { iso } from "../../../core/time.ts";
import type { KindFields } from "../../objects/fields.ts";
import type { Kinds } from "../../objects/kinds.ts";
import type { Condition } from "../../observation.ts";
import { fieldOf } from "../shapes.ts";

const isUnready = (found: KindFields | undefined): boolean =>
  found?.conditions?.some(({ status }) => status !== "True") ?? false;

const ANNOTATION = /^(?:Annotations: )?([a-z\d.-]{1,253}\/[\w.-]{1,63}):(?: (.*))?$/;

function annotationsIn(fields: string[]): Record<string, string> {
  const top = fields.includes("Metadata:") ? fields.slice(0, fields.indexOf("Metadata:")) : fields;
  const found = top.map((line) => ANNOTATION.exec(line)).filter((match) => match !== null);
  return Object.fromEntries(found.map(([, key, value = ""]) => [key, value]));
}

function linesUnder(fields: string[], heading: string, end: string): string[] {
  const below = fields.includes(heading) ? fields.slice(fields.lastIndexOf(heading) + 1) : [];
  return below.includes(end) ? below.slice(0, below.lastIndexOf(end)) : below;
}

/** Only what stands above the first inner heading is surely not nested. */
function outermost(lines: string[]): string[] {
  const heading = lines.findIndex((line) => line.endsWith(":"));
  return heading < 0 ? lines : lines.slice(0, heading);
}

/** The plain fields, at whatever depth, by the names that JSON gives them. */
function valuesIn(lines: string[]): Record<string, string> {
  const named = lines.map(fieldOf).filter(([key, value]) => key && value);
  return Object.fromEntries(
    named.map(([key, value]) => [key.charAt(0).toLowerCase() + key.slice(1).replaceAll(" ", ""), value]),
  );
}

/**
 * A failure, or an unmet main condition, in the conditions of a described custom resource.
 * Pasted text loses its nesting, so other fields can only speak against those, and nothing is called healthy.
 */
export function describedFailure(
  fields: string[],
  kind: string,
  conditions: Condition[],
  kinds: Kinds,
): KindFields | undefined {
  const valueNamed = (key: string): string | undefined => fields.map(fieldOf).find(([name]) => name === key)?.[1];
  const hasOneList = fields.filter((line) => line === "Conditions:").length === 1;
  if (!hasOneList || kind === "Service" || kinds.kept(kind)) return undefined;
  const paused = fields.some((line) => /^(?:Paused?|Suspend(?:ed)?): true$|\/paused: true$/.test(line));
  const spec = linesUnder(fields, "Spec:", "Status:");
  const raw = {
    kind,
    metadata: {
      name: valueNamed("Name"),
      namespace: valueNamed("Namespace"),
      generation: valueNamed("Generation"),
      annotations: annotationsIn(fields),
    },
    spec: { ...valuesIn(outermost(spec)), paused },
    status: {
      observedGeneration: valueNamed("Observed Generation"),
      conditions: conditions.map(({ since, ...rest }) => ({ ...rest, lastTransitionTime: since && iso(since) })),
    },
  };
  const judge = (more: object): KindFields | undefined =>
    kinds.customFields({ ...raw, ...more }, kind, valueNamed("API Version"));
  const found = judge({});
  const { phase, state, printableStatus, completionTime } = valuesIn(linesUnder(fields, "Status:", "Events:"));
  const withTheRest = judge({
    spec: { ...valuesIn(spec), paused },
    status: { ...raw.status, phase, state, printableStatus, completionTime },
  });
  // Only a kind whose state outranks its conditions comes out better for having one.
  if (found?.resource?.health === "failed")
    return /^(?:healthy|unclear)$/.test(withTheRest?.resource?.health ?? "") ? undefined : found;
  return isUnready(found) && (isUnready(withTheRest) || withTheRest?.resource?.health === "failed") ? found : undefined;
}
