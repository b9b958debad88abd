const NEXT = ".pager__btn__next:not(.pager__btn__disabled)";

// A hot thread is on the page twice.
const inThread = (id, selector) => find(`[data-commentid="${CSS.escape(id)}"] ${selector}`);

const gestures = {
  showComments: async () => scrollToEnd(await soon(() => find(".ac-comment-root-list"))),

  nextPage: () => click(() => findAll(NEXT).find((button) => !button.closest("[data-commentid]"))),

  hasNextPage: async () => Boolean(await soon(() => find(NEXT))),

  openReplies: (id) => click(() => inThread(id, ".area-sec-seemore")),

  nextReplies: (id) => click(() => inThread(id, NEXT)),

  seek: async (seconds) => {
    const video = await soon(() => find("video"));
    if (video) video.currentTime = seconds;
  },

  wait: () => {},
};
