// An emote is a picture whose alt text is what the viewer typed.
const textOf = (node, skipped) => {
  if (node.nodeType === Node.TEXT_NODE) return node.data.replace(/\s+/g, " ");
  if (node.matches?.("script, style") || skipped?.(node)) return "";
  if (node.matches?.("img")) return node.alt;
  const inner = [...(node.shadowRoot ?? node).childNodes].map((child) => textOf(child, skipped));
  return inner.join("") + (node.matches?.("br, p, li, div") ? "\n" : "");
};

const valueOf = (element, attribute, skipped) =>
  attribute
    ? element.getAttribute(attribute)
    : textOf(element, skipped).replace(/ *\n\s*/g, "\n").trim();

const above = (node) => node.parentElement ?? node.parentNode?.host;

const usable = (path) =>
  findAll(path).filter(
    (element) => element.checkVisibility() && !element.matches(":disabled, [aria-disabled=true]"),
  );

const gestures = {
  isLoaded: () => document.readyState === "complete",

  shows: (path) => usable(path).length > 0,

  addresses: (path) => findAll(path).map((link) => String(link.href ?? "")),

  // Every match of each field.
  values: (fields) =>
    Object.fromEntries(
      Object.entries(fields).map(([name, { select, attribute }]) => [
        name,
        findAll(select ?? "html").map((element) => valueOf(element, attribute)),
      ]),
    ),

  // Each comment's fields, and the position of the comment that it is nested in.
  comments: (path, fields) => {
    const positions = new Map(findAll(path).map((element, position) => [element, position]));
    const owner = (node) => (!node || positions.has(node) ? node : owner(above(node)));
    return [...positions.keys()].map((comment) => {
      const isReply = (node) => node !== comment && positions.has(node);
      const row = { nested_in: positions.get(owner(above(comment))) ?? null };
      for (const [name, { select, attribute }] of Object.entries(fields)) {
        const inside = select
          ? [...findAll(select, comment), ...findAll(select, comment.shadowRoot)]
          : [comment];
        const own = inside.find((element) => owner(element) === comment);
        row[name] = own ? valueOf(own, attribute, isReply) : null;
      }
      return row;
    });
  },

  scroll: async (path) => {
    await scrollToEnd();
    // The list may scroll inside a box of its own.
    for (let box = findAll(path).at(-1); box; box = above(box)) box.scrollTop = box.scrollHeight;
  },

  press: (path) => {
    usable(path)[0]?.click();
    return true;
  },

  // A button whose words have changed since it was pressed has become "hide the replies".
  pressAll: (path) => {
    const words = (button) => button.textContent.replace(/\d/g, "");
    const buttons = usable(path).filter((one) => (one.firstWords ??= words(one)) === words(one));
    buttons.forEach((button) => button.click());
    return buttons.length > 0;
  },
};
