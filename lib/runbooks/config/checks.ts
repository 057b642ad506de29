import * as z from "zod";
import { fits } from "../../config/globs.ts";
import { globs } from "../../config/match-schema.ts";
import { didYouMean } from "../../config/nearest.ts";
import { type ConfigProblem, repeatOf, under } from "../../config/problems.ts";
import type { PlacedMatch } from "../../diagnosis/match/reach.ts";
import { runbookActionSchema, specOf } from "../actions/index.ts";
import { SHIPPED } from "../decisions/runbook.ts";
import type { RunbooksConfig } from "./schema.ts";

/** Takes what it can from an entry that may have other errors. */
const outline = z.object({
  name: z.string().catch(""),
  match: z
    .object({ cause: globs.optional().catch(undefined) })
    .optional()
    .catch({}),
  action: z.unknown().optional(),
});

type Outline = z.output<typeof outline>;

function causeProblems({ match }: Outline, causeIds: string[]): ConfigProblem[] {
  const cause = match?.cause ?? [];
  return [cause].flat().flatMap((entry, index) => {
    const glob = entry.replace(/^!/, "");
    if (causeIds.some((id) => fits(glob, id))) return [];
    const path = ["match", "cause", ...(Array.isArray(cause) ? [index] : [])];
    const advice = didYouMean(glob, causeIds) || "; `triage causes` lists them";
    return { path, message: `"${glob}" is no known cause${advice}` };
  });
}

function shippedProblems({ name, match }: Outline): ConfigProblem[] {
  const shipped = SHIPPED.get(name);
  const names = [...SHIPPED.keys()].join(", ");
  if (!shipped) return [{ path: ["name"], message: `needs an action, or the name of a shipped runbook: ${names}` }];
  if (fits(match?.cause ?? "*", shipped.cause)) return [];
  return [{ path: ["match", "cause"], message: `leaves out ${shipped.cause}, the one cause that ${name} is for` }];
}

function problemsOf(entry: Outline, causeIds: string[]): ConfigProblem[] {
  const unknownCauses = causeProblems(entry, causeIds);
  if (entry.action === undefined) return unknownCauses.length > 0 ? unknownCauses : shippedProblems(entry);
  const action = runbookActionSchema.safeParse(entry.action).data;
  const unmatched = entry.match ? [] : [{ path: ["match"], message: "is required, to say where the runbook may act" }];
  const own = action && specOf(action).problems?.(action, [entry.match?.cause ?? []].flat());
  return [...unknownCauses, ...unmatched, ...under(["action"], own ?? [])];
}

const sections = z.object({ runbooks: z.array(outline.optional().catch(undefined)) }).catch({ runbooks: [] });

/** What the schema cannot see: causes, shipped names, placeholders and repeats. */
export function runbookProblems(value: unknown, causeIds: string[]): ConfigProblem[] {
  const { runbooks } = sections.parse(value);
  const names = runbooks.map((entry) => entry?.name);
  return runbooks.flatMap((entry, index) =>
    entry
      ? [...repeatOf("runbooks", "name", names, index), ...under(["runbooks", index], problemsOf(entry, causeIds))]
      : [],
  );
}

export const runbookMatches = ({ runbooks }: RunbooksConfig): PlacedMatch[] =>
  runbooks.map(({ match = {}, action }, index) => ({
    path: ["runbooks", index, "match"],
    match,
    // A shipped runbook is for one cause, whatever its match.
    ifEmpty: action && "lets the runbook act on every problem in every cluster",
  }));

export function unapprovableRunbooks({ runbooks }: RunbooksConfig): ConfigProblem[] {
  return runbooks.flatMap(({ name, mode, approvers: { users, groups } }, index) => {
    if (mode !== "approve" || users.length + groups.length > 0) return [];
    const message = `nobody may approve ${name}, so every click on its button is refused; add \`approvers: { users: [U…] }\` or \`{ groups: [S…] }\`, with ids from Slack`;
    return { path: ["runbooks", index, "mode"], message };
  });
}
