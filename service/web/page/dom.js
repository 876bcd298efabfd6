// Building elements. Text only ever becomes a text node or an attribute's value, never markup.

/**
 * @typedef {Record<string, string|number|boolean|undefined|((event: any) => unknown)>} Attributes
 */

/**
 * @param {Content} content
 * @return {(Node|string)[]}
 */
function nodesOf(content) {
  if (Array.isArray(content)) return content.flatMap(nodesOf);
  return content ? [content] : [];
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Content} content
 */
function furnish(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name.slice('on'.length), value);
    } else if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? '' : String(value));
    }
  }
  for (const node of nodesOf(content)) element.append(node);
  return element;
}

/**
 * An attribute such as `onclick` whose value is a function becomes a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function h(tag, attributes = {}, ...content) {
  return furnish(document.createElement(tag), attributes, content);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function svg(tag, attributes, ...content) {
  return furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, content);
}

/**
 * Replaces an element's content. If the focus was in it, the same link or control gets it back.
 * @param {Element} element
 * @param {Content[]} content
 */
export function refill(element, ...content) {
  const had = element.contains(document.activeElement) ? document.activeElement : null;
  const attribute = had?.id ? 'id' : 'href';
  const value = had?.getAttribute(attribute);
  element.replaceChildren();
  furnish(element, {}, content);
  const same = value && element.querySelector(`[${attribute}="${CSS.escape(value)}"]`);
  if (same instanceof HTMLElement) same.focus({preventScroll: true});
}

/**
 * @param {string} base64
 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {string|undefined} base64 */
export const textOf = (base64) => new TextDecoder().decode(bytesOf(base64 ?? ''));
