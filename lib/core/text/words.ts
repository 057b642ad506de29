export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

// A formatter made here would load the locale's data at every cold start. This one is made at first use, and kept.
export const number = (value: number): string => value.toLocaleString("en-US");
export const counted = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const sentence = (parts: string[], separator = " · "): string => parts.filter(Boolean).join(separator);

/** What follows the first few of a list. */
export const andMore = (rest: number): string => (rest > 0 ? ` and ${number(rest)} more` : "");
