import { type Control, type SlackBlock, smallPrint } from "./blocks.ts";
import { type Click, readClick } from "./controls.ts";
import type { SlackMessage } from "./port.ts";

const COMMANDS: Record<Click["kind"], (incident: string) => string> = {
  run: (incident) => `approve ${incident}`,
  acknowledge: (incident) => `ack ${incident}`,
  snooze: (incident) => `snooze ${incident} --for 1h`,
  details: (incident) => `incidents ${incident}`,
  open: (incident) => `incidents ${incident}`,
  "rolled-up": () => "incidents",
};

function commandFor(control: Control): string[] {
  const click = readClick(
    control.action_id,
    control.type === "button" ? control.value : (control.options[0]?.value ?? ""),
  );
  return click ? [COMMANDS[click.kind](click.incident)] : [];
}

/** For a stack that Slack cannot call. Each row of controls becomes the commands that do the same, with these flags. */
export function withoutControls({ text, blocks }: SlackMessage, flags: string): SlackMessage {
  function inWords(block: SlackBlock): SlackBlock {
    if (block.type !== "actions") return block;
    const commands = [...new Set(block.elements.flatMap(commandFor))];
    return smallPrint(commands.map((command) => `triage ${command} ${flags}`).join("\n"));
  }
  return { text, blocks: (blocks as SlackBlock[]).map(inWords) };
}
