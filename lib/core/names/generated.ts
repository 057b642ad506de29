import type { Workload } from "./workload.ts";

const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
/** A counter, or a piece of a time such as `20260504t080000z`. */
const NUMBER = /^\d+(?:t\d+)?z?$/;
const HEX = /^(?:(?=.*\d)[0-9a-f]{6,}|[a-f]{8,})$/;
/** What `generateName` adds: no vowels, so that it spells nothing. */
const RANDOM = /^[bcdfghjklmnpqrstvwxz2456789]{5}$|^[bcdfghjklmnpqrstvwxz0-9]{8,}$/;
const WORDS_WITHOUT_VOWELS = /^(?:https|httpd|dhcpd|sftpd|smtps|pgsql|mssql|html5|nfsv4)$/;
/** Words have one number in them at most, as `s3backup` does. */
const SCRAMBLED = /^(?=.{6})(?:.*\d[a-z]+\d|[a-z]*\d+[b-df-hj-np-tv-z]{4})/;
/** Eight letters and digits, as Airflow adds, with a number in them that names no standard. */
const EIGHT_WITH_NUMBER = /^(?=.{8}$)(?!.*(?:256|365|509|512))(?:[a-z]+\d{3,}[a-z]|\d{2,}[a-z]{4})/;

const isGenerated = (word: string): boolean =>
  NUMBER.test(word) ||
  HEX.test(word) ||
  SCRAMBLED.test(word) ||
  EIGHT_WITH_NUMBER.test(word) ||
  (RANDOM.test(word) && !WORDS_WITHOUT_VOWELS.test(word));

/** Kinds that are made anew for each run, and those that a pod's name cannot tell from them. */
const RUN_KIND = /^(?:Pod|Workflow|SparkApplication|Backup|Restore|Build|DaemonSet|\w*Run|(?!CronJob)\w*Job)$/;
/** A bare pod that ends in a time of day reads as a StatefulSet's. */
const ENDS_IN_DATE = /-20\d\d(?:\d{4}|(?:-\d\d){1,4})$/;

/** The name that a run shares with the runs before and after it: `sync` for `sync-3fa9c2d1`. */
export function seriesName({ name, kind = "Pod" }: Workload): string {
  if (!RUN_KIND.test(kind) && !(kind === "StatefulSet" && ENDS_IN_DATE.test(name))) return name;
  const words = name.replace(UUID, "0").split(/[-.]/);
  // A first word is somebody's choice, unless it is plainly a number or a hash.
  const kept = words.filter((word, index) => !(index > 0 ? isGenerated(word) : NUMBER.test(word) || HEX.test(word)));
  return kept.length === words.length ? name : kept.join("-") || "(generated)";
}

/** A run's last word, where it is long enough to be random and may yet be a word: `sync` and `kebua` in `sync-kebua`. */
export function suffixOf({
  name,
  kind = "Pod",
}: Workload): { stem: string; length: number; isRandom: boolean } | undefined {
  const [, stem, word] = (RUN_KIND.test(kind) && /^(.+)-([a-z0-9]{5,12})$/.exec(name)) || [];
  return stem && word ? { stem, length: word.length, isRandom: isGenerated(word) && !NUMBER.test(word) } : undefined;
}
