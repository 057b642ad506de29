// What runtimes print around an error. Left in, it would pass for things that the program said afterwards.

/** Node.js opens an uncaught exception with the place where it was thrown. */
export const THROWN_AT = /^(?:node:[\w/]{1,200}|(?:file:\/\/)?\/\S{1,300}\.[cm]?[jt]s):\d{1,7}$/;

const PADDING = [
  // Node.js lists an error's fields below it.
  /^(?:errno|code|syscall|address|port|host(?:name)?|path|fatal|[a-z]\w{0,40}(?=.{1,300},$)): (?:-?\d{1,20}|'.{0,300}'|undefined|null|true|false),?$/,
  // So do .NET's database drivers.
  /^(?:Exception data:$|Severity: [A-Z]{1,10}$|Error Number:\d)/,
  /^File "|^npm notice/,
];

/** Python and Node.js print the line of source below its place, and it may quote any error. */
function isSource(line: string, above = ""): boolean {
  const isBelowPlace = above.startsWith('File "') || THROWN_AT.test(above);
  return isBelowPlace && !/^[\w.]*(?:Error|Exception)\b(?::|$)|environ\[/.test(line);
}

export const withoutPadding = (lines: string[]): string[] =>
  lines.filter((line, index) => !PADDING.some((form) => form.test(line)) && !isSource(line, lines[index - 1]));
