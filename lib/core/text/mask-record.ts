import { jsonIn } from "../json.ts";
import { maskCredentials } from "./mask.ts";

const JSON_STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g;

/**
 * Masks a record that may be JSON, JSON inside JSON, or a broken piece of either. Each string is masked as its writer
 * meant it, since an escape such as `\u0040` would hide a credential's form. A record without any comes back as it is.
 */
export function maskRecord(record: string): string {
  const inStrings = record.replace(JSON_STRING, (literal) => {
    const text = literal.includes("\\") ? (jsonIn(literal) as string | undefined) : undefined;
    const masked = text && maskRecord(text);
    return masked === text ? literal : JSON.stringify(masked);
  });
  return maskCredentials(inStrings);
}
