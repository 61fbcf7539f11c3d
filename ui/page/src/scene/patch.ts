// Most of a picture stays as it was from step to step. Keeping those elements spares the browser from laying
// out and painting them again. None of them may have a listener of its own.

function isSameThing(old: Node, next: Node): boolean {
  const keyOf = (node: Node): unknown => node instanceof Element && node.getAttribute("data-piece");
  return old.nodeName === next.nodeName && keyOf(old) === keyOf(next);
}

function patchChildren(old: Element, next: Element): void {
  const [before, after] = [[...old.childNodes], [...next.childNodes]];
  // Lists grow and shrink in the middle, so the ends are matched first.
  let end: ChildNode | null = null;
  while (before.at(-1)?.isEqualNode(after.at(-1) ?? null)) {
    end = before.pop() ?? null;
    after.pop();
  }
  for (const [index, child] of after.entries()) {
    const existing = before[index];
    if (existing) patch(existing, child);
    else old.insertBefore(child, end);
  }
  for (const extra of before.slice(after.length)) extra.remove();
}

/** Makes the old node like the next, whose parts it may take. */
export function patch(old: ChildNode, next: ChildNode): void {
  if (old.isEqualNode(next)) return;
  if (!(old instanceof Element && next instanceof Element && isSameThing(old, next))) {
    old.replaceWith(next);
    return;
  }
  for (const name of old.getAttributeNames()) if (!next.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of next.attributes)
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  patchChildren(old, next);
}
