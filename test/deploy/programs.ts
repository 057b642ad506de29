import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "fleet-triage");

/** Rejects, with all that the program printed, unless it succeeds. */
export const run = (program: string, args: string[], options = {}) =>
  promisify(execFile)(program, args, { maxBuffer: 2 ** 26, ...options }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });

/** Fetches one of conda-forge's packages, once, and gives the folder of its programs. */
export async function fetched(name: string, version: string): Promise<string> {
  const prefix = join(CACHE, `${name}-${version}`);
  const ready = join(prefix, ".ready");
  if (!existsSync(ready)) {
    const channel = ["--override-channels", "-c", "conda-forge"];
    await run("micromamba", ["create", "-qy", "-p", prefix, ...channel, `${name}=${version}`]);
    await writeFile(ready, "");
  }
  return join(prefix, "bin");
}
