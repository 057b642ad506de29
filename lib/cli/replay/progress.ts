import { SingleBar } from "cli-progress";

/** A shorter input is over before a bar could be read. */
const LONG_INPUT = 5000;

/** Runs `work` on an input of this size under a bar on standard error, if that is a terminal. All its shares add up to 1. */
export async function withProgress<T>(
  size: number,
  work: (advance: (share: number) => void) => Promise<T>,
): Promise<T> {
  if (size < LONG_INPUT || !process.stderr.isTTY) return work(() => {});
  const bar = new SingleBar({
    format: "Replaying {bar} {percentage}%",
    barsize: 24,
    clearOnComplete: true,
    linewrap: true,
  });
  bar.start(1, 0);
  try {
    return await work((share) => bar.increment(share));
  } finally {
    bar.stop();
  }
}
