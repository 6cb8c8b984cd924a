/** An exported file, and the two ways of handing it over. */
import * as v from 'valibot';

import { DataError } from '../data';
import { html } from '../dom';
import { Refusal } from '../host';

const about = { name: v.string(), type: v.string() };
const exported = v.union([v.object({ ...about, text: v.string() }), v.object({ ...about, base64: v.string() })]);

export type Exported = v.InferOutput<typeof exported>;

export function readExported(reply: unknown): Exported {
  if (!v.is(exported, reply)) throw new DataError('The kernel’s reply has no file.');
  return reply;
}

function blob(file: Exported): Blob {
  const content = 'text' in file ? file.text : Uint8Array.from(atob(file.base64), byte => byte.charCodeAt(0));
  return new Blob([content], { type: file.type });
}

export async function copy(file: Exported): Promise<void> {
  try {
    if ('text' in file) await navigator.clipboard.writeText(file.text);
    else await navigator.clipboard.write([new ClipboardItem({ [file.type]: blob(file) })]);
  } catch {
    throw new Refusal('The browser does not let this page copy. Download the file instead.');
  }
}

export function download(file: Exported): void {
  const href = URL.createObjectURL(blob(file));
  Object.assign(html('a'), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
