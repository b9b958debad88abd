// Helpers for every site's gestures: what a visitor does to make a page load more.

// The first match of a path of selectors, in which ">>>" enters a shadow root.
const find = (path, scope = document) => findAll(path, scope)[0];

const findAll = (path, scope = document) => {
  const [first, ...inner] = path.split(">>>").map((selector) => selector.trim());
  let found = first ? [...(scope?.querySelectorAll(first) ?? [])] : [scope];
  for (const selector of inner) {
    found = found.flatMap((host) => [...(host?.shadowRoot?.querySelectorAll(selector) ?? [])]);
  }
  return found;
};

const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

// What `look` finds within half a second, while the page renders.
const soon = async (look) => {
  for (let wait = 1; wait < 500 && !look(); wait *= 2) await sleep(wait);
  return look();
};

const click = async (look) => {
  const element = await soon(look);
  element?.click();
  return Boolean(element);
};

const labelled = (elements, label) =>
  elements.find((element) => element.textContent.trim() === label);

// Away and back, because a page notices its end only as that comes into view.
const scrollToEnd = async (element = document.body) => {
  document.documentElement.style.paddingTop = "400vh";
  scrollTo({ top: 0, behavior: "instant" });
  await new Promise(requestAnimationFrame);
  await sleep(0);
  element?.scrollIntoView({ block: "end", behavior: "instant" });
};
