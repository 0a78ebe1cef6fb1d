// Calls to the server.

import { pause } from "./dom.js";

export interface Report {
  verdict: string;
  shape: string | null;
  failure: { shown: { typed: string[] | null } } | null;
}

export interface Job {
  state: "queued" | "running" | "done";
  /** Why it is held up. */
  note?: string;
  reports?: Report[];
  submission?: object | null;
  html?: string;
}

export interface Kept {
  language?: string;
  source_base64?: string;
  flags?: string[];
  shape?: string | null;
  raw?: boolean;
  bytes: number;
  submitted: string | null;
  verdict: string | null;
  withdrawn: boolean;
  late: boolean;
}

/** The server's own answer that it will not do something. */
export class Refusal extends Error {
  status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export async function call<T>(path: string, body?: object): Promise<T> {
  const headers = { "Content-Type": "application/json" };
  const answer = await fetch(
    `/api/${path}`,
    body && { method: "POST", headers, body: JSON.stringify(body) },
  );
  const json = await answer.json();
  if (!answer.ok) throw new Refusal(answer.status, json.error);
  return json;
}

/** Waits for a job, through any restart of the server. `tell` hears nothing while that is down. */
export async function outcome(id: string, tell: (job?: Job) => void): Promise<Job> {
  for (;;) {
    try {
      const job = await call<Job>(`jobs/${id}?wait=1&html=true`);
      if (job.state === "done") return job;
      tell(job);
    } catch (error) {
      if (error instanceof Refusal && error.status < 500) throw error;
      tell();
      await pause(1000);
    }
  }
}
