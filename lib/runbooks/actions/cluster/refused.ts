import type { AgentRefusal } from "../../../intake/action.ts";

/** Thrown by a guard. Nothing has been changed. */
export class ActionRefused extends Error {
  override name = "Refusal";

  constructor(
    readonly reason: AgentRefusal,
    detail: string,
  ) {
    super(detail);
  }
}
