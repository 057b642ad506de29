/**
 * The same text in runs of whole lines. A line past the limit is left empty, and takes no other with it.
 * If `onTooLong` answers `as-it-comes`, that line and all after it are given in pieces instead.
 */
export async function* wholeLines(
  chunks: AsyncIterable<string>,
  longest: number,
  onTooLong: (start: string) => "skip" | "as-it-comes",
): AsyncGenerator<string> {
  let unfinished = "";
  let isSkipping = false;
  let isInPieces = false;
  for await (const chunk of chunks) {
    const firstBreak = chunk.indexOf("\n");
    if (!isSkipping && unfinished.length + (firstBreak < 0 ? chunk.length : firstBreak) > longest) {
      isInPieces ||= onTooLong(unfinished) === "as-it-comes";
      if (!isInPieces) [unfinished, isSkipping] = ["", true];
    }
    if (isInPieces) {
      yield unfinished + chunk;
      unfinished = "";
      continue;
    }
    if (firstBreak < 0) {
      if (!isSkipping) unfinished += chunk;
      continue;
    }
    const end = chunk.lastIndexOf("\n") + 1;
    // Apart, since joining them would copy the whole chunk.
    yield unfinished + chunk.slice(isSkipping ? firstBreak : 0, firstBreak + 1);
    if (end > firstBreak + 1) yield chunk.slice(firstBreak + 1, end);
    [unfinished, isSkipping] = [chunk.slice(end), false];
  }
  if (unfinished !== "") yield unfinished;
}
