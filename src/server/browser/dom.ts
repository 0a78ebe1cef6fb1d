// Small helpers for the page. Text that goes through them stays text.

export function find<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

export function button(label: string, press: () => void): HTMLElement {
  return Object.assign(make("button", "", label), { type: "button", onclick: press });
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((done) => setTimeout(done, milliseconds));
}
