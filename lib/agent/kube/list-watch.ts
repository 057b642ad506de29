import type { IncomingMessage } from "node:http";
import { pipeline as pipe } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import split from "split2";
import * as z from "zod";
import { seconds } from "../../core/time.ts";
import { type Fields, fieldsOf, textOf } from "../../intake/fields.ts";
import { splitLists } from "../../intake/list-splitter.ts";
import { list, section, text } from "../../intake/objects/fields.ts";
import { HttpError } from "../http.ts";
import type { WatchedKind } from "../kinds.ts";
import type { Pacing } from "../pacing.ts";
import type { Api } from "./api.ts";

const PAGE_SIZE = 100;

const page = z.object({ metadata: section({ resourceVersion: text, continue: text }), items: list(z.never()) });

const apiVersionOf = ({ group, version }: WatchedKind): string => (group ? `${group}/${version}` : version);

export function pathOf(kind: WatchedKind, namespace?: string): string {
  const scope = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : "";
  return `/${kind.group ? "apis" : "api"}/${apiVersionOf(kind)}${scope}/${kind.resource}`;
}

/** The items of a list do not say what they are. */
const typed = (item: unknown, kind: WatchedKind): Fields =>
  Object.assign(fieldsOf(item), { kind: kind.kind, apiVersion: apiVersionOf(kind) });

/** Item by item, because a page that is parsed whole outlives V8's young generation, and costs a full collection. */
async function readPage(response: IncomingMessage, take: (item: unknown) => void): Promise<unknown> {
  let rest = "";
  const splitter = splitLists({
    item(text) {
      const item: unknown = JSON.parse(text);
      if (item !== null) take(item);
    },
    value(text) {
      rest += text;
    },
  });
  const isZipped = response.headers["content-encoding"] === "gzip";
  // A failure of the pipeline also reaches whoever reads its last stream.
  const body = isZipped ? pipe(response, createGunzip(), () => {}) : response;
  for await (const chunk of body.setEncoding("utf8")) splitter.write(chunk);
  return JSON.parse(rest + splitter.unfinished());
}

/** Hands over every object, a page at a time, and returns the version to watch from. */
export async function listAll(
  api: Api,
  kind: WatchedKind,
  take: (object: Fields) => void,
  namespace?: string,
  fieldSelector?: string,
): Promise<string> {
  for (let next: string | undefined; ; ) {
    const query = {
      limit: kind.pageSize ?? PAGE_SIZE,
      continue: next,
      labelSelector: kind.labelSelector,
      fieldSelector,
    };
    const response = await api.open(pathOf(kind, namespace), query);
    const { metadata } = page.parse(await readPage(response, (item) => take(typed(item, kind))));
    next = metadata.continue;
    if (!next) return metadata.resourceVersion ?? "";
  }
}

export interface Watcher {
  /** Where to go on from. It moves with every line, so a broken watch loses nothing. */
  position: { namespace?: string; version: string };
  opened(): void;
  take(object: Fields, deleted: boolean): void;
}

/** One watch, to its end. True if it lasted its whole time, which proves that it was current. */
export async function watchOnce(api: Api, kind: WatchedKind, pacing: Pacing, watcher: Watcher): Promise<boolean> {
  const { position } = watcher;
  const query = {
    watch: true,
    allowWatchBookmarks: true,
    resourceVersion: position.version,
    timeoutSeconds: pacing.watchSeconds,
    labelSelector: kind.labelSelector,
  };
  const deadline = seconds(pacing.watchSeconds) + pacing.watchSlack;
  const startedAt = performance.now();
  const response = await api.open(pathOf(kind, position.namespace), query, deadline);
  watcher.opened();

  const lines = split((line: string) => {
    if (line.trim() === "") return;
    const change = fieldsOf(JSON.parse(line));
    const object = fieldsOf(change.object);
    if (change.type === "ERROR") throw new HttpError(Number(object.code) || 500, textOf(object.message) ?? "");
    if (change.type !== "BOOKMARK") watcher.take(typed(object, kind), change.type === "DELETED");
    position.version = textOf(fieldsOf(object.metadata).resourceVersion) ?? position.version;
  });
  await pipeline(response, lines.resume());
  return performance.now() - startedAt >= seconds(pacing.watchSeconds) * 0.9;
}
