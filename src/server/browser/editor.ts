// What the page needs of an editor, and a text area that does it.

import { standIn } from "./bytes.js";

export interface Editor {
  text(): string;
  selected(): string;
  /** Starts anew with `text`, which cannot be undone. */
  open(text: string): void;
  configure(settings: Settings): void;
  focus(): void;
}

export interface Settings {
  mode: string;
  wrap: boolean;
  vim: boolean;
}

export interface Hooks {
  edited(): void;
  moved(): void;
  judge(): void;
  /** What pasted text is to be inserted as. */
  pasted(text: string): string;
}

/** A text area turns each CR into a newline, so it is given a stand-in. */
const CR = standIn(13);

export function plainEditor(area: HTMLTextAreaElement, hooks: Hooks): Editor {
  const inward = (text: string): string => text.replaceAll("\r", CR);
  const outward = (text: string): string => text.replace(new RegExp(CR, "gu"), "\r");
  area.addEventListener("input", hooks.edited);
  document.addEventListener("selectionchange", hooks.moved);
  area.addEventListener("paste", (event) => {
    const given = event.clipboardData?.getData("text/plain") ?? "";
    const text = inward(hooks.pasted(given));
    // The browser's own paste can be undone, so it does all that it would not spoil.
    if (text === given && !text.includes("\0")) return;
    event.preventDefault();
    area.setRangeText(text, area.selectionStart, area.selectionEnd, "end");
    hooks.edited();
  });
  return {
    text: () => outward(area.value),
    selected: () => outward(area.value.slice(area.selectionStart, area.selectionEnd)),
    open(text: string): void {
      area.value = inward(text);
      // Only this makes a browser forget the edits that it could undo.
      area.parentElement?.append(area);
    },
    configure: ({ wrap }) => void (area.wrap = wrap ? "soft" : "off"),
    focus: () => area.focus(),
  };
}
