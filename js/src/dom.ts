/** Builders of elements. Strings become text nodes, never markup. */

type Attributes = Record<string, string | number>;
type Child = Node | string;

export function html<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className = '', ...children: Child[]) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function svg<Tag extends keyof SVGElementTagNameMap>(tag: Tag, attributes: Attributes, ...children: Child[]) {
  const element = setAttributes(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes);
  element.append(...children);
  return element;
}

export function setAttributes<Target extends Element>(element: Target, attributes: Attributes): Target {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const element = html('button', className, ...children);
  element.type = 'button';
  element.addEventListener('click', onClick);
  return element;
}

/** Binds unmodified keys, and keeps them from the page around the card. */
export function bindKeys(element: HTMLElement, actions: Record<string, () => void>): void {
  element.addEventListener('keydown', event => {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key]?.();
  });
}

const COLOURS = 6; // as many as the style sheet has

/** Gives an element the colour of a step's set. */
export function colour<Target extends Element>(element: Target, set: number): Target {
  return setAttributes(element, { 'data-set': set, 'data-colour': set % COLOURS });
}

/** Makes a change, and scrolls the page so that `element` is where it was on the screen. */
export function keepInPlace(element: Element, change: () => void): void {
  const { top } = element.getBoundingClientRect();
  change();
  let scroller = element.parentElement;
  const scrolls = (box: Element) =>
    box.scrollHeight > box.clientHeight && /auto|scroll/.test(getComputedStyle(box).overflowY);
  while (scroller && !scrolls(scroller)) scroller = scroller.parentElement;
  (scroller ?? window).scrollBy({ top: element.getBoundingClientRect().top - top, behavior: 'instant' });
}
