// What the browser keeps between visits. It needs neither the server nor an account.

export interface Draft {
  source: string;
  flags: string;
  shape: string;
  raw: boolean;
}

export const BLANK: Draft = { source: "", flags: "", shape: "", raw: false };

/** For a browser that refuses to store, or has no room. */
const unstored = new Map<string, string>();

export function recall<T>(...key: string[]): T | undefined {
  const name = JSON.stringify(["judge", ...key]);
  try {
    return JSON.parse(unstored.get(name) ?? localStorage.getItem(name) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Tells whether the value will outlast the page. */
export function keep(value: unknown, ...key: string[]): boolean {
  const name = JSON.stringify(["judge", ...key]);
  try {
    localStorage.setItem(name, JSON.stringify(value));
    unstored.delete(name);
    return true;
  } catch {
    unstored.set(name, JSON.stringify(value));
    return false;
  }
}

/** Whose drafts are shown. An expired sign-in changes nothing, but signing out does. */
export const owner = document.body.dataset.account ?? recall<string>("owner") ?? "";
keep(owner, "owner");

export function leave(): void {
  keep("", "owner");
}
