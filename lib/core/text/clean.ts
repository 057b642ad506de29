import { stripVTControlCharacters } from "node:util";
import { maskCredentials } from "./mask.ts";

/** Control, bidi and zero-width characters, and halves of surrogate pairs. Tabs and line feeds stay. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\p{Cf}\p{Cs}\u2028\u2029]/gu;
/** Node's own search for escape codes is quadratic in a long run, so it is handed short pieces. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: escape codes begin with these
const AFTER_ESCAPE = /[\u001b\u009b][^\u001b\u009b]{0,256}(?:\u001b\\)?/g;
export const NOT_PLAIN_ASCII = /[^ -~]/;
const GAP = " … ";

/** Cuts the middle out: an error chain names its object first and its cause last. */
export function shorten(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  if (maxLength <= GAP.length) return text.slice(0, maxLength);
  const head = Math.ceil((maxLength - GAP.length) / 2);
  const tail = maxLength - GAP.length - head;
  return text.slice(0, head) + GAP + text.slice(text.length - tail);
}

/** Makes a cluster's text safe to store and show. It masks before it cuts, so that no half of a credential is left. */
export function cleanText(text: string, maxLength: number): string {
  const printable = NOT_PLAIN_ASCII.test(text)
    ? text.replace(AFTER_ESCAPE, stripVTControlCharacters).replace(UNPRINTABLE, "")
    : text;
  const masked = maskCredentials(printable);
  return masked.length <= maxLength ? masked : shorten(masked, maxLength).replace(UNPRINTABLE, "");
}
