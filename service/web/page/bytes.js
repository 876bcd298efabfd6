// JSON has a message's bytes in base64.

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {string|undefined} base64 */
export const textOf = (base64) => new TextDecoder().decode(bytesOf(base64 ?? ''));
