// A link holds its scenario in the fragment, which a browser sends to no server.
import type { Work } from "./python/protocol";

export type Mode = "edit" | "practice";

const MOST_BYTES = 1_000_000;

export async function linkTo(mode: Mode, work: Work): Promise<string> {
  const json = new Blob([JSON.stringify({ text: work.text, options: work.options })]);
  if (json.size > MOST_BYTES) throw new Error("This scenario is too long for a link. Save it as a file.");
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const code = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#${mode}=${code}`, location.href).href;
}

export function modeOf(fragment: string): Mode | undefined {
  return /^#(edit|practice)=/.exec(fragment)?.[1] as Mode | undefined;
}

/** Nothing for a link that is damaged or too large. */
export async function workIn(fragment: string): Promise<Work | undefined> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MOST_BYTES) stream.error();
      else stream.enqueue(chunk);
    },
  });
  try {
    const packed = decoded(fragment.replace(/.*?=/, "").replaceAll("-", "+").replaceAll("_", "/"));
    const stream = packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    const { text, options } = await new Response(stream).json();
    const isText = [text, ...Object.values(options)].every((value) => typeof value === "string");
    return isText ? { text, options: { ...options } } : undefined;
  } catch {
    return undefined;
  }
}

export function decoded(base64: string): Blob {
  return new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
}
