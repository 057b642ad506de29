// Reads JSON Lists that are too large to hold, item by item.
import { InputError } from "../../core/input-error.ts";
import type { Decoder } from "../decoder.ts";
import { type Fields, fieldsOf } from "../fields.ts";
import { completenessOfList } from "../formats/list.ts";
import { CUT_OFF, NOT_JSON, parseJson } from "../json-pieces.ts";
import { splitLists } from "../list-splitter.ts";
import type { StateObservation } from "../observation.ts";
import type { Reading } from "../reading.ts";

export interface LargeLists {
  /** Throws InputError where the text stops being JSON. */
  write(text: string): void;
  end(): void;
}

export const opensList = (text: string): boolean => /^\s*\{[^[]*"items"\s*:\s*\[/.test(text.slice(0, 4096));

export function largeLists(decoder: Decoder & { reading: Reading<unknown> }): LargeLists {
  const { observations } = decoder.reading;
  let list: { head: Fields; first: number; outlines: Fields[]; isDamaged?: boolean } | undefined;

  function item(text: string, opening: string): void {
    if (decoder.hasGivenUp()) return;
    list ??= {
      head: { ...fieldsOf(parseJson(`${opening}]}`)), metadata: undefined },
      first: observations.length,
      outlines: [],
    };
    const value = parseJson(text);
    if (value === undefined) {
      list.isDamaged = true;
      decoder.reject(NOT_JSON);
      return;
    }
    const { kind, metadata } = fieldsOf(value);
    list.outlines.push({ kind, metadata: { labels: fieldsOf(metadata).labels } });
    const record = { ...list.head, items: [value] };
    if (!decoder.offer(record, undefined, false)) decoder.read(record);
  }

  function value(text: string): void {
    const record = parseJson(text);
    if (record === undefined) throw new InputError(NOT_JSON);
    // Only its end shows that a List was neither cut short nor asked for with a selector.
    const listed = list && !list.isDamaged && completenessOfList(fieldsOf(record), list.outlines);
    if (listed)
      for (const state of observations.slice(list?.first) as StateObservation[]) if (state.spec) state.listed = listed;
    list = undefined;
    decoder.read(record);
  }

  const { write, unfinished } = splitLists({ item, value });
  return {
    write,
    end() {
      if (unfinished().trim() !== "") decoder.reject(CUT_OFF);
    },
  };
}
