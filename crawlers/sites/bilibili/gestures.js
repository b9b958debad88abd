const area = () => find("bili-comments");

// Nobody looks at the threads, and laying them out would be most of the browser's work.
const hideThreads = () => {
  const root = area()?.shadowRoot;
  if (!root || root.areThreadsHidden) return;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("bili-comment-thread-renderer { display: none !important }");
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  root.areThreadsHidden = true;
};

const repliesOf = (position, id) => {
  const threads = area()?.shadowRoot?.getElementById("feed")?.children ?? [];
  const isRight = (thread) => thread?.data?.rpid_str === id;
  const guess = threads[position];
  const thread = isRight(guess) ? guess : ([...threads].find(isRight) ?? (guess?.data ? null : guess));
  return find(">>> bili-comment-replies-renderer", thread);
};

const newestTab = () =>
  labelled(
    [
      ...findAll(">>> bili-comments-header-renderer >>> bili-text-button", area()),
      ...findAll(">>> bili-text-button", area()),
    ],
    "最新",
  );

const gestures = {
  moreThreads: async () => {
    await soon(() => area()?.shadowRoot);
    hideThreads();
    await scrollToEnd(area());
  },

  offersNewest: async () => Boolean(await soon(newestTab)),

  newestFirst: () => click(newestTab),

  openReplies: (position, id) =>
    click(() => find(">>> #view-more bili-text-button", repliesOf(position, id))),

  turnReplies: (position, id, number) =>
    click(() =>
      labelled(findAll(">>> #pagination-body bili-text-button", repliesOf(position, id)), `${number}`),
    ),

  seek: async (seconds) => {
    await soon(() => window.player?.seek ?? find("video"));
    if (window.player?.seek) window.player.seek(seconds);
    else if (find("video")) find("video").currentTime = seconds;
  },

  moreVideos: async () => {
    const next = labelled(findAll("button"), "下一页");
    if (next) next.click();
    else await scrollToEnd();
  },

  wait: () => {},
};
