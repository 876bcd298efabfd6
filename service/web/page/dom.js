// A virtual DOM. Views describe their elements with `h`, and `render` changes only what differs
// from the last description. So an update leaves the focus, a selection, a half-typed field and a
// scrolled list as they are. Text only ever becomes a text node or an attribute's value.

const SVG_TAGS = ['svg', 'path', 'circle'];

/** @type {WeakMap<Node, Sketch|string>} */
const drawnFrom = new WeakMap();

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Content[]} content A Node in it is put there as it is.
 * @return {Sketch}
 */
export const h = (tag, attributes = {}, ...content) => ({tag, attributes, content});

/**
 * @param {Content} content
 * @return {(Sketch|Node|string)[]}
 */
export const itemsOf = (content) => Array.isArray(content) ? content.flatMap(itemsOf) :
    content                                                ? [content] :
                                                             [];

/**
 * Siblings with the same key are matched in their order.
 * @param {Sketch|string} item
 */
function keyOf(item) {
  if (typeof item === 'string') return '';
  const {key, id, href, class: kind} = item.attributes;
  return `${item.tag} ${key ?? id ?? href ?? kind}`;
}

/**
 * @param {HTMLElement|SVGElement} element
 * @param {Attributes} before
 * @param {Attributes} now
 */
function setAttributes(element, before, now) {
  for (const name of Object.keys({...before, ...now})) {
    const value = now[name];
    if (value === before[name] || name === 'key') continue;
    if (name.startsWith('on') || name === 'style') {
      // The page's policy allows neither as an attribute.
      Object.assign(element, {[name]: value ?? null});
    } else if (value === undefined || value === false) {
      element.removeAttribute(name);
    } else {
      element.setAttribute(name, value === true ? '' : String(value));
    }
  }
}

/**
 * An element that its maker holds on to, and changes by itself.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function create(tag, attributes = {}, ...content) {
  const element = document.createElement(tag);
  setAttributes(element, {}, attributes);
  render(element, content);
  return element;
}

/**
 * @param {Sketch|string} item
 * @param {any} node What was drawn for its key, if anything.
 * @return {Node}
 */
function draw(item, node) {
  const before = node && drawnFrom.get(node);
  if (item === before) return node;
  if (typeof item === 'string') {
    (node ??= new Text()).data = item;
  } else {
    node ??= SVG_TAGS.includes(item.tag) ?
        document.createElementNS('http://www.w3.org/2000/svg', item.tag) :
        document.createElement(item.tag);
    setAttributes(node, before?.attributes ?? {}, item.attributes);
    render(node, item.content);
  }
  drawnFrom.set(node, item);
  return node;
}

/**
 * @param {Element} parent
 * @param {Content[]} content
 */
export function render(parent, ...content) {
  const present = [...parent.childNodes];
  /** @type {Record<string, Node[]>} */
  const spare = {};
  for (const node of present.reverse()) {
    const item = drawnFrom.get(node);
    if (item) (spare[keyOf(item)] ??= []).push(node);
  }
  const wanted = new Set(itemsOf(content).map(
      (item) => item instanceof Node ? item : draw(item, spare[keyOf(item)]?.pop())));
  for (const node of present) {
    if (!wanted.has(node) && node.parentNode === parent) node.remove();
  }
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) {
      next = next.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}
