import { markdownTable } from "markdown-table";

export const code = (text: string): string => `\`${text}\``;

export const codes = (texts: string[]): string => texts.map(code).join(", ");

export const sentence = (text: string): string =>
  text.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, ".");

export const table = (header: string[], rows: string[][]): string =>
  markdownTable([header, ...rows.map((row) => row.map((cell) => cell.replaceAll("|", "\\|")))], {
    alignDelimiters: false,
  });

export const page = (title: string, ...blocks: string[]): string =>
  `${[`# ${title}`, "<!-- Generated from the code by `npm run docs`. Edit infra/docs/ instead. -->", ...blocks].join("\n\n")}\n`;

export function refuseStale(names: string[], notes: Record<string, unknown>, file: string): void {
  const stale = Object.keys(notes).filter((name) => !names.includes(name));
  if (stale.length > 0) throw new Error(`Remove ${stale.join(", ")} from ${file}.`);
}

/** A row for each name in the code. It throws unless the notes cover exactly those, so neither can drift. */
export function noted(names: string[], notes: Record<string, string>, file: string): [string, string][] {
  const missing = names.filter((name) => !notes[name]);
  if (missing.length > 0) throw new Error(`Describe ${missing.join(", ")} in ${file}.`);
  refuseStale(names, notes, file);
  return names.map((name) => [name, notes[name] ?? ""]);
}
