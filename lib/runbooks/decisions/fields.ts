import type { RunSubject } from "../run.ts";

/** Text that means nothing to a shell, a template or a flag parser, and is no URL and no way up a path. */
const PLAIN_NAME = /^(?!.*(?::\/|\/\/|\.\.))\w[\w.:/@+-]{0,511}$/;

const isPlain = (value: string | undefined): boolean => value === undefined || PLAIN_NAME.test(value);

const isSegment = (value: string | undefined): boolean => isPlain(value) && !value?.includes("/");

export const hasPlainNames = ({ cluster, object, workload }: RunSubject): boolean =>
  [cluster, workload].every(isPlain) && [object.kind, object.namespace, object.name, object.uid].every(isSegment);

export const RUN_FIELDS = [
  "run",
  "runbook",
  "incident",
  "cause",
  "severity",
  "subject",
  "cluster",
  "kind",
  "namespace",
  "name",
  "uid",
  "workload",
  "node",
  "approvedBy",
] as const;

/** What an outside target is told: names, and none of the cluster's prose. */
export type RunFields = { run: string } & Partial<Record<(typeof RUN_FIELDS)[number], string>>;

export function fieldsOf(run: RunSubject & { approvedBy?: string }): RunFields {
  const subject = isPlain(run.subject) ? run.subject : undefined;
  const node = isSegment(run.node) ? run.node : undefined;
  const known = { ...run, ...run.object, run: run.id, subject, node };
  return Object.fromEntries(RUN_FIELDS.map((field) => [field, known[field]])) as RunFields;
}
