import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { messageOf } from "../../../core/error-message.ts";
import { compareText } from "../../../core/lists.ts";
import { type PageEntry, sentTo } from "../../../notify/pages/journal.ts";
import type { SlackEntry } from "../../../notify/sinks/slack/port.ts";
import { serveOnLoopback } from "../loopback.ts";
import { act, type SlackUsers } from "./actions.ts";
import { CONTROLS_SCRIPT } from "./controls.ts";
import { LAYOUT } from "./layout.ts";
import { channelsHtml, pageHtml } from "./page.ts";
import { REDRAW_SCRIPT } from "./redraw.ts";
import { SCRIPT } from "./script.ts";
import { STYLE } from "./style.ts";
import { type Visit, visibleTo } from "./visit.ts";

export interface WebSources {
  /** Only ever grows. */
  messages: () => SlackEntry[];
  incidents: () => Promise<object[]>;
  /** Only ever grows. */
  pages?: () => PageEntry[];
  /** Without it, the page can only be read. */
  users?: SlackUsers;
}

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
};

/** The page that shows the channels as Slack would, and the same data as JSON. */
export function startWeb(sources: WebSources): ReturnType<typeof serveOnLoopback> {
  const { messages, incidents, pages = () => [], users } = sources;
  const shown = (): SlackEntry[] =>
    [...messages(), ...(users?.answers() ?? [])].sort((a, b) => compareText(a.at, b.at));
  /** Goes up whenever there is something new to show. */
  const version = (): number => messages().length + (users?.answers().length ?? 0) + pages().length;
  function visitOf(query: Record<string, string>): Visit {
    const person = users?.people.find(({ id }) => id === query.as) ?? users?.people[0];
    const channels = users?.channels ?? [];
    return { entries: visibleTo(person, shown()), pages: pages(), channels, person, place: query.in };
  }
  const app = new Hono({ getPath: ({ url }) => new URL(url).pathname.replace(/\/+/g, "/") })
    .get("/", ({ req }) => respond("text/html", pageHtml(visitOf(req.query()), version(), users)))
    .get("/page.css", () => respond("text/css", STYLE + LAYOUT))
    .get("/page.js", () => respond("text/javascript", REDRAW_SCRIPT + SCRIPT + (users ? CONTROLS_SCRIPT : "")))
    .get("/channels", ({ req }) => {
      if (req.query("seen") === String(version())) return respond("application/json", null, 204);
      return json({ entries: version(), html: channelsHtml(visitOf(req.query())) });
    })
    .get("/api/messages", () => json(messages()))
    .get("/api/incidents", async () => json(await incidents()))
    .get("/api/pages", () => json(sentTo("pager", pages())))
    .get("/api/tickets", () => json(sentTo("ticket", pages())))
    .get("/api/cards", () => json(sentTo("teams", pages())))
    .get("*", () => say(404, "Not found. Try /, /api/messages, /api/incidents or /api/pages."))
    .post("/act", async ({ req }, next) => (users ? say(...(await act(req, users, shown()))) : next()))
    .notFound(() => say(405, "This address can only be read.", { allow: "GET, HEAD" }))
    .onError((error) => say(500, messageOf(error)));
  return serveOnLoopback(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
}

const respond = (type: string, body: string | null, status = 200, headers = {}): Response =>
  new Response(body, { status, headers: { ...HEADERS, ...headers, "content-type": `${type}; charset=utf-8` } });
const json = (value: unknown): Response => respond("application/json", JSON.stringify(value, null, 2));
const say = (status: number, words: string, headers = {}): Response =>
  respond("text/plain", `${words}\n`, status, headers);
