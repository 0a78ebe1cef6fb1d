// The editor with its language, flags and shape, and the draft that they make up.

import { decode, encode, measure } from "./bytes.js";
import { button, count, find, make } from "./dom.js";
import { BLANK, keep, recall } from "./drafts.js";
import type { Draft } from "./drafts.js";
import { plainEditor } from "./editor.js";
import type { Editor, Hooks } from "./editor.js";

const MAX_UPLOAD = 4 << 20;

export const challenge = find("entry").dataset.challenge ?? "";
export const language = find<HTMLSelectElement>("language");
const [flags, shape, raw, wrap, vim, upload] = [
  "flags",
  "shape",
  "raw",
  "wrap",
  "vim",
  "upload",
].map(find<HTMLInputElement>);
let editor: Editor;

export function say(mood: "" | "busy" | "bad", ...words: (Node | string)[]): void {
  find("status").className = mood;
  find("status").replaceChildren(...words);
}

export function draft(): Draft {
  return { source: editor.text(), flags: flags.value, shape: shape.value, raw: raw.checked };
}

function showSize(): void {
  const { bytes, chars } = measure(editor.text(), raw.checked);
  const part = measure(editor.selected(), true);
  const selected = ` (${count(part.bytes, "byte")}, ${count(part.chars, "char")} selected)`;
  const rest = `, ${count(chars, "char")}${part.bytes ? selected : ""}`;
  find("size").replaceChildren(make("strong", "", count(bytes, "byte")), rest);
}

function save(): void {
  showSize();
  keep(language.value, "language", challenge);
  if (!keep(draft(), "draft", challenge, language.value)) {
    say("bad", "This browser cannot keep your draft, so download it before you leave.");
  }
}

function configure(): void {
  editor.configure({ language: language.value, wrap: wrap.checked, vim: vim.checked });
}

function show(shown: Draft): void {
  [flags.value, shape.value, raw.checked] = [shown.flags, shown.shape, shown.raw];
  if (shown.flags || shown.shape || shown.raw) find("options").toggleAttribute("open", true);
  find("allowed").textContent = `Allowed: ${language.selectedOptions[0]?.dataset.flags || "none"}`;
  editor.open(shown.source);
  configure();
  showSize();
}

function stored(): Draft {
  return recall<Draft>("draft", challenge, language.value) ?? BLANK;
}

function isOffered(name: string | undefined): boolean {
  return [...language.options].some((option) => option.value === name);
}

/** Puts another draft in the editor, and offers the one that it replaces back. */
export function replace(name: string, change: Partial<Draft>, news: string): void {
  if (!isOffered(name)) return say("bad", `This server no longer has ${name}.`);
  language.value = name;
  const old = stored();
  show({ ...old, ...change });
  save();
  const back = button("Bring back my draft", () => replace(name, old, "Your draft is back."));
  say("", `${news} `, old.source && old.source !== editor.text() ? back : "");
  editor.focus();
}

function extensions(option: HTMLOptionElement): string[] {
  return option.dataset.extensions?.split(" ") ?? [];
}

async function load(file: File): Promise<void> {
  if (file.size > MAX_UPLOAD)
    return say("bad", `${file.name} is over 4 MiB, too large to edit here.`);
  const extension = file.name.split(".").pop()?.toLowerCase() ?? "";
  const options = [...language.selectedOptions, ...language.options];
  const name = options.find((it) => extensions(it).includes(extension))?.value ?? language.value;
  const source = decode(new Uint8Array(await file.arrayBuffer()));
  replace(name, { source }, `${file.name} is in the editor.`);
}

function download(): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([encode(editor.text())]));
  link.download = `${challenge}.${extensions(language.selectedOptions[0])[0]}`;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** A build without npm has no CodeMirror. */
async function bestEditor(hooks: Hooks): Promise<Editor> {
  const area = find<HTMLTextAreaElement>("source");
  area.readOnly = true;
  const bundle = await import("./codemirror.js").catch(() => undefined);
  area.readOnly = false;
  if (!bundle?.richEditor) return plainEditor(area, hooks);
  area.remove();
  vim.parentElement?.removeAttribute("hidden");
  return bundle.richEditor(find("editor"), document.scripts[0].nonce ?? "", hooks);
}

export async function setUp(judge: () => void): Promise<void> {
  // The clipboard of Windows turns every newline into CRLF.
  const isWindows = navigator.userAgent.includes("Windows");
  const pasted = (text: string): string => (isWindows ? text.replaceAll("\r\n", "\n") : text);
  editor = await bestEditor({ edited: save, moved: showSize, judge, pasted });
  const wanted = [recall<string>("language", challenge), recall<string>("language"), "javascript"];
  language.value = wanted.find(isOffered) ?? language.value;
  for (const box of [wrap, vim]) {
    box.checked = recall<boolean>(box.id) ?? box.defaultChecked;
    box.onchange = () => (keep(box.checked, box.id), configure());
  }
  show(stored());
  language.onchange = () => {
    keep(language.value, "language");
    keep(language.value, "language", challenge);
    show(stored());
  };
  // Another tab may be at the same draft, and this one must not write an older state over it.
  addEventListener("storage", () => {
    if (JSON.stringify(stored()) !== JSON.stringify(draft())) show(stored());
  });
  for (const field of [flags, shape, raw]) field.oninput = save;
  find("open").onclick = () => upload.click();
  upload.onchange = async () => {
    for (const file of upload.files ?? []) await load(file);
    upload.value = "";
  };
  const drop = (event: DragEvent): void => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    event.stopPropagation();
    void load(file);
  };
  find("editor").addEventListener("drop", drop, true);
  find("download").onclick = download;
}
