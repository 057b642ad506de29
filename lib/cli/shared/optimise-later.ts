import { setFlagsFromString } from "node:v8";

/** Node 20 optimises code so early that a quarter of a run's CPU time would go into compiling. Later ones lack the flag. */
export function optimiseLater(budget: number): void {
  if (process.version.startsWith("v20.")) setFlagsFromString(`--interrupt-budget=${budget}`);
}
