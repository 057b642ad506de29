import picomatch from "picomatch";
import { listOf } from "../core/lists.ts";

export type Globs = string | string[];

/** A name, perhaps with stars. It captures what comes before the first star, and the rest. */
const PLAIN = /^(\w[\w.:-]*(?:\/\w[\w.:-]*)?)(\*[\w*-]*)?$/;

export function fitsGlob(glob: string, value: string): boolean {
  // Compiling is slow, and the start of a glob decides most cases.
  const [, start, rest] = PLAIN.exec(glob) ?? [];
  if (start !== undefined) {
    if (rest === undefined) return value === start;
    if (!value.startsWith(start)) return false;
    if (rest === "*") return true;
  }
  // With `bash`, a star also crosses the slash in a name such as an EKS cluster's ARN.
  return glob === "*" || (glob !== "" && picomatch.isMatch(value, glob, { bash: true, dot: true }));
}

/** One of the globs fits, and none of those that start with `!`. What is absent fits nothing. */
export function fits(globs: Globs, value: string | undefined, test = fitsGlob): boolean {
  if (value === undefined) return false;
  if (typeof globs === "string" && !globs.startsWith("!")) return test(globs, value);
  const all = listOf(globs);
  const wanted = all.filter((glob) => !glob.startsWith("!"));
  if (all.some((glob) => glob.startsWith("!") && test(glob.slice(1), value))) return false;
  return wanted.length === 0 || wanted.some((glob) => test(glob, value));
}
