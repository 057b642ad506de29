import type { Details } from "../signal.ts";
import type { Clue, TriedClue } from "./cause.ts";

/** A quoted lower-case name, a list of volumes, or a path, URL or image reference. */
const NAMES = /"[a-z0-9][^\s"]*"|(?<=volumes=)\[[\w .-]*\]|(?<![^\s"])(?!i\/o\b|[Ii]nput\/output)[^\s"/]*\/[^\s"]*/g;

/** The message with each name replaced by `_`, so that an image called `unauthorized` proves nothing. */
export const withoutNames = (message: string): string =>
  message.replace(NAMES, (name) => (name.endsWith(":") ? "_:" : "_"));

/** Holds when any of the patterns is in the message's own words. */
export const says =
  (...patterns: RegExp[]) =>
  ({ read }: TriedClue): boolean => {
    const words = read(withoutNames);
    return patterns.some((pattern) => pattern.test(words));
  };

/** The first group of the first pattern that matches. */
export function firstCapture(text: string, ...patterns: RegExp[]): string | undefined {
  for (const pattern of patterns) {
    const found = pattern.exec(text)?.[1];
    if (found) return found;
  }
  return undefined;
}

/** The API server's answer for an absent object. Its quotes are escaped when another error wraps it. */
export const SECRET_NOT_FOUND = /\b[Ss]ecrets? \\*["'](?<name>[^\s"'\\]+)\\*["'] not found/;
export const CONFIGMAP_NOT_FOUND = /\b[Cc]onfig[Mm]aps? \\*["'](?<name>[^\s"'\\]+)\\*["'] not found/;

/** The named groups of the first pattern that matches. */
export function firstGroups(message: string, ...patterns: RegExp[]): Details {
  for (const pattern of patterns) {
    const groups = pattern.exec(message)?.groups;
    if (groups) return { ...groups };
  }
  return {};
}

/** The name of the first pattern that matches, for a cause whose hint or timing has variants. */
export const variantOf = (message: string, variants: Record<string, RegExp>): string | undefined =>
  Object.entries(variants).find(([, pattern]) => pattern.test(message))?.[0];

export const isWarning = ({ warning }: Clue): boolean => warning;

export const lacks =
  (pattern: RegExp) =>
  ({ message }: Clue): boolean =>
    !pattern.test(message);

/** Crossplane has kinds called Bucket and Certificate too, and its reasons read `CannotCreateExternalResource`. */
export const isOwnWarning = ({ warning, reason }: Clue): boolean => warning && !/^Cannot(?!RegenerateKey)/.test(reason);
