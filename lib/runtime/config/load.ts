import { existsSync } from "node:fs";
import { InputError } from "../../core/input-error.ts";
import type { Config } from "./schema.ts";

export const DEFAULT_CONFIG_FILE = "triage.yaml";
export const CONFIG_FILES = [DEFAULT_CONFIG_FILE, "triage.yml"];

/** The file that a command uses: the one it was given, else the one in the working directory, if there is one. */
export function configFile(path?: string): string | undefined {
  if (path !== undefined) return path;
  const found = CONFIG_FILES.filter((name) => existsSync(name));
  if (found.length > 1)
    throw new InputError(`both ${found.join(" and ")} are here, and only one can count; remove one`);
  return found[0];
}

/** Throws an InputError that lists every error with its line. */
export const loadConfig = (path?: string): Promise<Config> => loadForStack(path);

/** For a config that is about to run. `warn` gets each of its pitfalls, with the line. */
export async function loadForStack(path?: string, warn?: (line: string) => void): Promise<Config> {
  const file = configFile(path);
  if (file === undefined) return (await import("./schema.ts")).defaultConfig();
  // Most runs have no config, and need not pay for loading the YAML parser.
  const { invalidConfig, pitfallLines, readConfig } = await import("./read.ts");
  const { config, errors, locate } = await readConfig(file);
  if (!config) throw invalidConfig(file, errors);
  if (warn) for (const line of pitfallLines(config, locate)) warn(line);
  return config;
}
