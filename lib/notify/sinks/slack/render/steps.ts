import type { HintStep } from "../../../../core/text/hint.ts";
import { capitalised } from "../../../../core/text/words.ts";
import type { Incident } from "../../../../incidents/incident.ts";
import { UNNAMED_CLUSTER } from "../../../../intake/observation.ts";
import {
  bold,
  clip,
  lines,
  phrase,
  preformatted,
  richText,
  type SlackBlock,
  sizeOf,
  text,
  textBlock,
} from "../blocks.ts";

const LONGEST_COMMAND = 2900;

/** A command is shown exactly as it is, or not at all. */
export const canShow = (command: string): boolean =>
  command.length <= LONGEST_COMMAND && clip(command, LONGEST_COMMAND) === command;

type Detail = "text" | "command";

function stepBlock(step: HintStep, detail: Detail, where: string): SlackBlock {
  const words = [bold(capitalised(step.role)), `${where}: `, phrase(step.text, 700)];
  if (!step.command) return textBlock(words);
  if (detail === "command") return richText(lines(words), preformatted(step.command));
  return textBlock([words, text(" (The command does not fit here.)", { italic: true })]);
}

/** The steps in their order, within `room` characters. The first command and the first fix are the last to go. */
function fitted(steps: HintStep[], cluster: string, room: number): SlackBlock[] {
  const firstCommand = steps.find((step) => step.command);
  const firstFix = steps.find((step) => step.role === "fix" && step.command);
  const where = (step: HintStep): string =>
    cluster !== UNNAMED_CLUSTER && (step === firstCommand || step === firstFix) ? ` (${clip(cluster, 60)})` : "";

  const chosen = new Map<HintStep, SlackBlock>();
  let left = room;
  const show = (step: HintStep, detail: Detail): void => {
    if (detail === "command" && !(chosen.has(step) && step.command && canShow(step.command))) return;
    const block = stepBlock(step, detail, where(step));
    const before = chosen.get(step);
    const growth = sizeOf(block) - (before ? sizeOf(before) : -1);
    if (growth > left) return;
    chosen.set(step, block);
    left -= growth;
  };

  // A step's text may be the precondition of a later command, so the texts come first and none is skipped over.
  for (const step of steps) {
    show(step, "text");
    if (!chosen.has(step)) break;
  }
  for (const step of new Set([firstCommand, firstFix, ...steps])) if (step) show(step, "command");
  return [...chosen.values()];
}

/** The example is an object that still fails, if any does. Once none does, a fix would be for what is already mended. */
export function stepBlocks({ hint, example }: Incident, room: number): SlackBlock[] {
  if (example.active) return fitted(hint.steps, example.cluster, room);
  return [textBlock([bold("Nothing to run: "), "it has stopped failing, and closes if that holds."])];
}
