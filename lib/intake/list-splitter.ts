// Cuts JSON Lists into their items as the text arrives, so that no List is ever held whole.
// It only matches brackets, and leaves the parsing to `JSON.parse`. Streaming parsers take three times as long.
import { InputError } from "../core/input-error.ts";
import { LIMITS, MIB } from "./limits.ts";

export interface ListListener {
  /** `opening` is the text of its List up to the first item. */
  item(text: string, opening: string): void;
  /** A value has ended. If it was a List, its `items` are empty here. */
  value(text: string): void;
}

export interface ListSplitter {
  /** Throws InputError for an item that is too large to hold. */
  write(chunk: string): void;
  /** What has been written of a value that has not ended, without its items. */
  unfinished(): string;
}

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');
const BEFORE_ITEMS = /[{,]\s*"items"\s*:\s*\[$/;
const ITEMS_DEPTH = 2;

export function splitLists(listener: ListListener): ListSplitter {
  /** The text since the last cut, up to the chunk in hand. */
  let held = "";
  let opening = "";
  let isAmongItems = false;
  let isInString = false;
  let isEscaped = false;
  let depth = 0;

  function write(chunk: string): void {
    let from = 0;
    const cut = (end: number): string => {
      const text = held + chunk.slice(from, end);
      [held, from] = ["", end];
      if (text.length > LIMITS.itemLength)
        throw new InputError(`one object is larger than ${LIMITS.itemLength / MIB} MiB`);
      return text;
    };
    const endItem = (end: number): void => {
      const text = cut(end);
      if (text.trim() !== "") listener.item(text, opening);
    };

    for (let at = 0; at < chunk.length; at++) {
      const code = chunk.charCodeAt(at);
      if (isInString) {
        isInString = isEscaped || code !== QUOTE;
        isEscaped = !isEscaped && code === BACKSLASH;
      } else if (code === QUOTE) isInString = true;
      else if (code === OPEN_OBJECT || code === OPEN_ARRAY) {
        if (++depth !== ITEMS_DEPTH || code !== OPEN_ARRAY || opening !== "") continue;
        const before = held.slice(-100) + chunk.slice(Math.max(from, at - 100), at + 1);
        if (BEFORE_ITEMS.test(before)) [opening, isAmongItems] = [cut(at + 1), true];
      } else if (code === COMMA && isAmongItems && depth === ITEMS_DEPTH) {
        endItem(at);
        from++;
      } else if (code === CLOSE_OBJECT || code === CLOSE_ARRAY) {
        if (depth-- === ITEMS_DEPTH && isAmongItems) {
          endItem(at);
          isAmongItems = false;
        } else if (depth <= 0) {
          const text = opening + cut(at + 1);
          [opening, depth] = ["", 0];
          listener.value(text);
        }
      }
    }
    held = cut(chunk.length);
  }

  return { write, unfinished: () => opening + held };
}
