/** Every time in the model is epoch milliseconds, and every span is milliseconds. */
export const seconds = (n: number): number => n * 1000;
export const minutes = (n: number): number => n * 60_000;
export const hours = (n: number): number => n * 3_600_000;
export const days = (n: number): number => n * 86_400_000;

export const iso = (time: number): string => new Date(time).toISOString();

/** Such as `2026-03-01 02:27:05`, in UTC. */
export const clockTime = (time: number): string => iso(time).slice(0, 19).replace("T", " ");

export const minuteOf = (time: number): string => clockTime(time).slice(0, 16);

export const isoOrNull = (time: number | undefined): string | null => (time === undefined ? null : iso(time));
