import type { KnownMembers } from "../incidents/episodes.ts";
import type { KnownSilences } from "./policy/silences.ts";
import type { KnownParts } from "./policy/views.ts";

/** What one worker remembers between wake-ups. To forget it changes no result. */
export interface NotifyMemory {
  members: KnownMembers;
  parts: KnownParts;
  silences: KnownSilences;
  /** What it does once, as it starts. */
  done: Set<"digest" | "history" | "config">;
}

export const notifyMemory = (): NotifyMemory => ({
  members: new WeakMap(),
  parts: new WeakMap(),
  silences: new WeakMap(),
  done: new Set(),
});
