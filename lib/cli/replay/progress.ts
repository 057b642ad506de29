import { SingleBar } from "cli-progress";

/** A shorter input is over before a bar could be read. */
const LONG_INPUT = 5000;

/** Runs `work` under a bar on standard error, if that is a terminal. */
export async function withProgress<T>(
  total: number,
  work: (advance: (count: number) => void) => Promise<T>,
): Promise<T> {
  if (total < LONG_INPUT || !process.stderr.isTTY) return work(() => {});
  const bar = new SingleBar({
    format: "Replaying {bar} {percentage}%",
    barsize: 24,
    clearOnComplete: true,
    linewrap: true,
  });
  bar.start(total, 0);
  try {
    return await work((count) => bar.increment(count));
  } finally {
    bar.stop();
  }
}
