import type { ContainerRef } from "../../core/names/objects.ts";
import type { Severity } from "../../core/severity.ts";
import type { HintStep, Phrase } from "../../core/text/hint.ts";
import type { Target } from "../finding.ts";
import type { Details } from "../signal.ts";
import type { Timing } from "./timing.ts";

/** What a cause is matched against: an Event, or a reason and message out of an object's status. */
export interface Clue {
  kind: string;
  reason: string;
  message: string;
  warning: boolean;
  component: string;
  container?: ContainerRef;
}

/** A clue while the rules are tried on it. */
export interface TriedClue extends Clue {
  /** What `reader` makes of the message. Many rules in a row ask the same, so it is worked out once. */
  read<T>(reader: (message: string) => T): T;
}

/** Every part that is given must hold. */
export interface Rule {
  reason?: string | readonly string[];
  kind?: string | readonly string[];
  /** Named groups become details. It must take time linear in the message. */
  message?: RegExp;
  /** For what a pattern cannot say. Any details that it returns are added. */
  when?: (clue: TriedClue) => Details | boolean | undefined;
}

/** Arguments, which the renderer quotes. One that starts with `kubectl` gets the cluster's context. */
export type Command = string[];

export interface HintDraft {
  title: Phrase | string;
  why: Phrase | string;
  steps: { role: HintStep["role"]; text: Phrase | string; command?: Command }[];
  avoid?: Phrase | string;
  link?: string;
}

export interface Example extends Partial<Clue> {
  message: string;
  subject?: string;
  /** A near miss: the cause that it belongs to instead. */
  goesTo?: string;
}

export interface Cause {
  id: string;
  /** A few lower-case words that fit after "Also explains:". */
  label: string;
  /** One sentence for the list of causes. */
  meaning: string;
  /** Its text names no cause, so it is tried last and folds into whatever explains it. */
  symptom?: boolean;
  /** A symptom that says only that an object is stuck. Any trouble that could hold the object up explains it. */
  lastResort?: boolean;
  /** Any one of them. Empty for a cause that only state shows. */
  match: Rule[];
  /** Reads further details once a rule has matched. */
  details?: (clue: TriedClue) => Details;
  /** The thing to fix. It is part of the fingerprint, so never a pod, node, address or other name that varies. */
  subject?: (details: Details) => string | undefined;
  /** What makes two failures one problem: the subject within one workload, one namespace or anywhere, or the cause alone. */
  scope: "workload" | "namespace" | "subject" | "fleet";
  /** A few words that tell apart failures which need different fixes, such as the policy that denies them. */
  variant?: (failure: Pick<Target, "details" | "container">) => string | undefined;
  /**
   * Variants are separate problems within the cause's scope, unless this says otherwise.
   * - `fleet`: one fix serves every workload with the variant, as pushing a missing image does.
   * - `title`: it changes from one report to the next, so one incident names them all in its title.
   */
  variantScope?: "fleet" | "title";
  severity: Severity;
  timing: Timing | ((details: Details) => Timing);
  /** Causes that fold into this one on the same object, or, for a Node's trouble, on the pods of that node. */
  explains?: readonly string[] | ((details: Details, count: number) => readonly string[]);
  /**
   * It folds into the trouble of another object, whatever that is.
   * - `own-pods`: of the same workload, or of the one named by `details.workload`.
   * - `catalog-pod`: of the catalog named by `details.catalog` and `details.catalogNamespace`.
   * - `claim`: of the pod's claim, or of the one named by `details.claim`.
   */
  follows?: "own-pods" | "catalog-pod" | "claim";
  /** Nobody is told unless something that it explains is failing too. */
  harmless?: (details: Details) => boolean;
  /** For what one object cannot show alone: the failure counts only while this is true. */
  holds?: (details: Details, context: { nodeDown: boolean }) => boolean;
  hint: (target: Target) => HintDraft;
  examples: Example[];
}

/** How a cause differs where something other than an Event shows it. */
export type CauseOverride = Pick<Cause, "hint"> & Partial<Pick<Cause, "timing" | "explains" | "variant">>;

export const code = (text: string): { code: string } => ({ code: text });
