// The editor with its language, flags and shape, and the draft that they make up.

import { decode, encode, fromBase64, measure } from "./bytes.js";
import { button, count, find, make } from "./dom.js";
import { BLANK, keep, owner, recall } from "./drafts.js";
import type { Draft } from "./drafts.js";
import { plainEditor } from "./editor.js";
import type { Editor, Hooks } from "./editor.js";

const MAX_UPLOAD = 4 << 20;

/** How many replaced drafts are kept for a challenge. */
const MAX_ASIDE = 10;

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
  const page = fromBase64(language.selectedOptions[0]?.dataset.page ?? "");
  const { bytes, chars } = measure(editor.text(), raw.checked, page);
  const part = measure(editor.selected(), true, page);
  const selected = ` (${count(part.bytes, "byte")}, ${count(part.chars, "char")} selected)`;
  const whole = make(
    "span",
    "",
    make("strong", "", count(bytes, "byte")),
    `, ${count(chars, "char")}`,
  );
  find("size").replaceChildren(whole, " ", make("span", "", part.bytes ? selected : ""));
}

function save(): void {
  showSize();
  keep(language.value, "language", challenge);
  if (!keep(draft(), "draft", owner, challenge, language.value)) {
    say("bad", "This browser cannot keep your draft, so download it before you leave.");
  } else if (!raw.checked && editor.text().includes("\r\n") && /(?<!\r)\n/.test(editor.text())) {
    const source = editor.text().replaceAll("\r\n", "\n");
    const drop = button("Drop them", () =>
      replace(language.value, { source }, "The CRs are gone."),
    );
    say("", "Its line ends are mixed, so its CRs count. ", drop);
  }
}

function configure(): void {
  const mode = language.selectedOptions[0]?.dataset.mode ?? "";
  editor.configure({ mode, wrap: wrap.checked, vim: vim.checked });
}

function show(shown: Draft): void {
  [flags.value, shape.value, raw.checked] = [shown.flags, shown.shape, shown.raw];
  if (shown.flags || shown.shape || shown.raw) find("options").toggleAttribute("open", true);
  find("allowed").textContent = `Allowed: ${language.selectedOptions[0]?.dataset.flags || "none"}`;
  editor.open(shown.source);
  configure();
  showSize();
  showAside();
  find("result").replaceChildren();
}

function stored(): Draft {
  return recall<Draft>("draft", owner, challenge, language.value) ?? BLANK;
}

function isOffered(name: string | undefined): boolean {
  return [...language.options].some((option) => option.value === name);
}

/** Puts another draft in the editor, and sets aside the one that it replaces. */
export function replace(name: string, change: Partial<Draft>, news: string): void {
  if (!isOffered(name)) return say("bad", `This server no longer has ${name}.`);
  language.value = name;
  const old = stored();
  const isLost = old.source !== "" && old.source !== change.source;
  const others = aside().filter(([, it]) => ![old.source, change.source].includes(it.source));
  keep(
    [...(isLost ? [[name, old]] : []), ...others].slice(0, MAX_ASIDE),
    "aside",
    owner,
    challenge,
  );
  show({ ...old, ...change });
  say("", news, isLost ? " The draft that it replaces is kept below." : "");
  save();
  editor.focus();
}

/** The drafts that were replaced, each with its language. The latest comes first. */
function aside(): [string, Draft][] {
  return recall<[string, Draft][]>("aside", owner, challenge) ?? [];
}

function showAside(): void {
  const line = ([name, old]: [string, Draft]): HTMLElement => {
    const about = make("span", "who", `${name}: `, make("code", "", old.source.slice(0, 60)));
    const back = button("Bring back", () => replace(name, old, "Your draft is back."));
    return make("li", "", make("div", "line", about, back));
  };
  find("aside").hidden = !aside().length;
  find("aside").children[1].replaceChildren(...aside().map(line));
}

/** Shows the chosen language's draft. One that was written before signing in goes first. */
function open(): void {
  const early = recall<Draft>("draft", "", challenge, language.value);
  show(stored());
  if (!owner || !early?.source) return;
  replace(language.value, early, "");
  keep(null, "draft", "", challenge, language.value);
}

/** What a text is once a clipboard has had it, or less. */
function blurred(text: string): string {
  return text.replace(/[\r\ufffd\p{Cs}]/gu, "").replaceAll("\0", "");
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
  return bundle.richEditor(
    find("editor"),
    area.placeholder,
    document.scripts[0].nonce ?? "",
    hooks,
  );
}

export async function setUp(judge: () => void): Promise<void> {
  // The clipboard of Windows turns every newline into CRLF.
  const isWindows = navigator.userAgent.includes("Windows");
  // No clipboard holds every byte, so what was copied here is pasted from memory.
  let copied = "";
  const pasted = (text: string): string => {
    if (copied && blurred(copied) === blurred(text)) return copied;
    return isWindows ? text.replaceAll("\r\n", "\n") : text;
  };
  for (const kind of ["copy", "cut"]) {
    find("editor").addEventListener(kind, () => (copied = editor.selected()), true);
  }
  editor = await bestEditor({ edited: save, moved: showSize, judge, pasted });
  const wanted = [recall<string>("language", challenge), recall<string>("language"), "javascript"];
  language.value = wanted.find(isOffered) ?? language.value;
  for (const box of [wrap, vim]) {
    box.checked = recall<boolean>(box.id) ?? box.defaultChecked;
    box.onchange = () => (keep(box.checked, box.id), configure());
  }
  open();
  language.onchange = () => {
    keep(language.value, "language");
    keep(language.value, "language", challenge);
    say("");
    open();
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
