// Files in and out, and the clipboard.
import { decoded, linkTo, type Mode } from "../links";
import { ask } from "../python/client";
import type { Picture, Problem } from "../python/protocol";
import { newDraft } from "./drafts";
import { draft, notice, open, work } from "./state";

const MOST_BYTES = 20_000_000;
const PIXELS_PER_POINT = 3;
const MOST_PIXELS = 16_000_000; // of a canvas on a phone

export async function openFile(file: File) {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is larger than the limit of 20 MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0] ?? "utf-8";
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8 or UTF-16 text. Save it again as UTF-8.`);
  }
  open(newDraft({ text: text.replace(/\r\n?/g, "\n"), options: {} }, file.name));
}

export function saveScenario() {
  save(new Blob([work.value.text]), ".yaml");
}

export async function download(format: string, ending: string) {
  if (format === "png") return save(await png(), ending);
  save(decoded(orThrow(await ask("download", { work: work.value, format }))), ending);
}

export async function copyPicture() {
  const picture = png();
  await Promise.all([picture, navigator.clipboard.write([new ClipboardItem({ "image/png": picture })])]);
  notice.value = "The picture is copied.";
}

export async function checkedLink(mode: Mode) {
  if (mode === "edit") return linkTo(mode, work.value);
  const options = Object.entries(work.value.options).filter(([name]) => /^(language|reverse)$/.test(name));
  const exercise = { text: work.value.text, options: Object.fromEntries(options) };
  orThrow(await ask("exercise", { work: exercise, narrow: false }));
  return linkTo(mode, exercise);
}

export async function reporting(action: () => unknown) {
  try {
    await action();
  } catch (error) {
    notice.value = (error as Error).message;
  }
}

/** The browser paints it, which spares fetching typst. */
async function png(): Promise<Blob> {
  const { svg, width, height } = orThrow(await ask("draw", { work: work.value })).frames.at(-1) as Picture;
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode();
  const scale = Math.min(PIXELS_PER_POINT, Math.sqrt(MOST_PIXELS / (width * height)));
  const canvas = new OffscreenCanvas(Math.round(width * scale), Math.round(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

function orThrow<Value>({ value, problems }: { value?: Value; problems?: Problem[] }): Value {
  if (value !== undefined) return value;
  throw new Error([problems?.[0]?.message, problems?.[0]?.hint].filter(Boolean).join(": "));
}

function save(content: Blob, ending: string) {
  const words = draft.value.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["tree"];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = words.slice(0, 8).join("-") + ending;
  link.click();
}
