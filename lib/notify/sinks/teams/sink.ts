import * as z from "zod";
import { endpoint } from "../../../config/endpoint.ts";
import { postJson } from "../../../core/webhook/post-json.ts";
import { type PagerSink, pagerSettings } from "../pager.ts";
import { cardFor } from "./card.ts";

const teamsSettings = pagerSettings("teams", { cardsPerHour: z.int().min(1).max(1000).optional() });

const NOT_AN_ADDRESS = "its secret is not the https address of a workflow";
const isAddress = (secret: string): boolean => endpoint.safeParse(secret.trim()).success;

/** A Workflows webhook of Microsoft Teams. Its address holds a signature, and so is the secret. */
export const teamsSink: PagerSink<z.output<typeof teamsSettings>> = {
  type: "teams",
  role: "teams",
  settings: teamsSettings,
  cannot: ["edit", "thread", "search"],
  opensPerHour: ({ cardsPerHour = 10 }) => cardsPerHour,
  listsWaiting: true,
  async open({ secret }, call) {
    if (!isAddress(secret)) return { ok: false, kind: "refused", error: NOT_AN_ADDRESS };
    const result = await postJson({ url: secret.trim(), body: cardFor(call) });
    // A workflow that is gone can be made again, and its channel must then hear what it missed.
    return !result.ok && result.kind === "gone" ? { ...result, kind: "refused" } : result;
  },
  async examine({ secret }) {
    if (!isAddress(secret)) return NOT_AN_ADDRESS;
    const isConnector = /\.office(?:365)?\.com$/.test(new URL(secret.trim()).hostname);
    return isConnector ? "its secret is the address of an Office 365 connector, and those are retired" : undefined;
  },
};
