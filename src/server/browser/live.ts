// Keeps the parts of a page that have `data-live` up to date, and runs its countdowns.

import { pause } from "./dom.js";

const PERIOD = 2000;

/** Each part as the server last gave it. */
const given = new Map<string, string>();
let tag = document.body.dataset.tag;

/** The server's clock decides, however far this machine's is out. */
let skew = Number(document.body.dataset.now) - Date.now();

function tick(): void {
  for (const timer of document.querySelectorAll<HTMLElement>(".countdown")) {
    const left = Math.max(0, Math.ceil((Number(timer.dataset.until) - Date.now() - skew) / 1000));
    const days = Math.floor(left / 86400);
    const clock = new Date((left % 86400) * 1000).toISOString().slice(11, 19);
    timer.textContent = `${timer.dataset.what} in ${days ? `${days} d ` : ""}${clock}.`;
  }
}

/** A name for each element that is the same in a newer state of the page. */
function named(part: Element, selector: string): Map<string, HTMLElement> {
  const all = new Map<string, HTMLElement>();
  for (const element of part.querySelectorAll<HTMLElement>(selector)) {
    let name = `${element.closest("[id]")?.id} ${element.tagName} ${element.getAttribute("href")}`;
    while (all.has(name)) name += "+";
    all.set(name, element);
  }
  return all;
}

/** What the reader has opened stays open, and the keyboard keeps its place. */
function replace(part: HTMLElement, fresh: HTMLElement): void {
  const selector = "details, summary, a, button, textarea";
  const [before, after] = [named(part, selector), named(fresh, selector)];
  const focused = [...before].find(([, element]) => element === document.activeElement);
  for (const [name, element] of before) {
    if (element.tagName !== "DETAILS") continue;
    after.get(name)?.toggleAttribute("open", element.hasAttribute("open"));
  }
  part.replaceChildren(...fresh.childNodes);
  if (focused) after.get(focused[0])?.focus({ preventScroll: true });
}

export async function refresh(): Promise<void> {
  if (!tag) return;
  const answer = await fetch(location.pathname, { headers: { "If-None-Match": tag } });
  if (answer.status !== 200 || answer.redirected) return;
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  tag = page.body.dataset.tag;
  skew = Number(page.body.dataset.now) - Date.now();
  for (const part of document.querySelectorAll<HTMLElement>("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (!fresh || fresh.innerHTML === given.get(part.id)) continue;
    given.set(part.id, fresh.innerHTML);
    replace(part, fresh);
  }
  tick();
}

export async function keepUp(): Promise<void> {
  for (const part of document.querySelectorAll("[data-live]")) given.set(part.id, part.innerHTML);
  tick();
  setInterval(tick, 250);
  while (tag) {
    await pause(PERIOD);
    // A server that is down may come back.
    if (!document.hidden) await refresh().catch(() => undefined);
  }
}
