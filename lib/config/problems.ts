import * as z from "zod";
import { nearest } from "./nearest.ts";

export type Path = readonly PropertyKey[];

/** Something wrong in the config, at the path of the key or list item that holds it. */
export interface ConfigProblem {
  path: Path;
  message: string;
}

/** Such as `causes[0].match`. */
export const keyOf = (path: Path): string =>
  path.map((part, index) => (typeof part === "number" ? `[${part}]` : `${index ? "." : ""}${String(part)}`)).join("");

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a map of keys",
  record: "a map of keys",
};

/** Every way in which `value` does not fit `schema`, in a user's words. */
export function schemaProblems(schema: z.ZodType, value: unknown): ConfigProblem[] {
  const issues = schema.safeParse(value, { error: wording }).error?.issues ?? [];
  return issues.flatMap((issue) => problemsOf(issue, []));
}

export function wording(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "unrecognized_keys":
      // Only here is the schema at hand. `problemsOf` makes a message for each key from this list.
      return issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape).join(", ") : undefined;
    case "invalid_type":
      return wrongType(issue.input, TYPE_NAMES[issue.expected] ?? issue.expected);
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "too_small":
      return issue.origin === "number" ? `must be at least ${issue.minimum}` : "must not be empty";
    case "too_big":
      return `must be at most ${issue.maximum}${issue.origin === "string" ? " characters long" : ""}`;
    default:
      return undefined;
  }
}

function wrongType(input: unknown, expected: string): string {
  if (input === undefined) return "is required";
  if (input === null) return 'has no value; a value that starts with "#" needs quotes';
  const looksLikeMap = expected === "text" && typeof input === "object" && !Array.isArray(input);
  return looksLikeMap ? 'must be text; a value that starts with "{" needs quotes' : `must be ${expected}`;
}

function problemsOf(issue: z.core.$ZodIssue, parent: Path): ConfigProblem[] {
  const path = [...parent, ...issue.path];
  if (issue.code === "unrecognized_keys") {
    const valid = issue.message.split(", ");
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: `unknown key; the nearest is "${nearest(key, valid)}" (valid here: ${issue.message})`,
    }));
  }
  if (issue.code === "invalid_union" && issue.errors.length > 0) {
    // The form that the user meant is the one whose outer type is right.
    const meant = issue.errors.find((form) => !form.some((i) => i.code === "invalid_type" && i.path.length === 0));
    return (meant ?? issue.errors[0] ?? []).flatMap((inner) => problemsOf(inner, path));
  }
  return [{ path, message: issue.message }];
}

export const under = (parent: Path, problems: ConfigProblem[]): ConfigProblem[] =>
  problems.map(({ path, message }) => ({ path: [...parent, ...path], message }));

/** For the entry at `index`, if an earlier one of the section has the same value under `key`. */
export function repeatOf(section: string, key: string, values: (string | undefined)[], index: number): ConfigProblem[] {
  const first = values.indexOf(values[index]);
  if (!values[index] || first === index) return [];
  return [{ path: [section, index, key], message: `is already the ${key} of ${section}[${first}]` }];
}
