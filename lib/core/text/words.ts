export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** The locale's data takes 25 ms to load, and most runs have no number that needs it. */
export const number = (value: number): string =>
  Number.isInteger(value) && Math.abs(value) < 1000 ? String(value) : value.toLocaleString("en-US");
export const counted = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const sentence = (parts: string[], separator = " · "): string => parts.filter(Boolean).join(separator);

/** What follows the first few of a list. */
export const andMore = (rest: number): string => (rest > 0 ? ` and ${number(rest)} more` : "");
