/** What AWS charges for. */
export interface Usage {
  invocations: number;
  gbSeconds: number;
  queueRequests: number;
  /** Those of `queueRequests` that carry a message group, which makes the events queue fair. */
  fairRequests: number;
  writeUnits: number;
  readUnits: number;
  logBytes: number;
}

export const noUsage = (): Usage => ({
  invocations: 0,
  gbSeconds: 0,
  queueRequests: 0,
  fairRequests: 0,
  writeUnits: 0,
  readUnits: 0,
  logBytes: 0,
});

export const GB = 1024 ** 3;

/** List prices of us-east-1 in December 2026, in dollars each, with no free tier. Lambda is arm64. */
export const PRICES = {
  invocations: 0.2e-6,
  gbSeconds: 0.0000133334,
  queueRequests: 0.4e-6,
  fairRequests: 0.1e-6,
  writeUnits: 0.625e-6,
  readUnits: 0.125e-6,
  logBytes: 0.5 / GB,
  /** KMS decrypts a parameter each time that it is read. */
  secretRead: 3e-6,
  storedGbMonth: 0.25,
  metricMonth: 0.3,
  alarmMonth: 0.1,
};
