// A video's page: a player that loads danmaku as it seeks, and comments in open shadow roots.

const { videoData: video } = window.__INITIAL_STATE__;

const make = (tag, properties = {}, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

const sheet = new CSSStyleSheet();
sheet.replaceSync(`
  :host { display: block }
  small { color: #61666d }
  bili-comment-renderer { margin: 0.6rem 0 }
  #replies { margin-left: 2.5rem }
  bili-text-button { margin-right: 0.8rem; color: #00699d; cursor: pointer }
  #end { height: 1px }
`);

const component = (tag, properties, ...children) => {
  const element = make(tag, properties);
  element.attachShadow({ mode: "open" }).append(...children);
  element.shadowRoot.adoptedStyleSheets = [sheet];
  return element;
};

const button = (label, onclick) => make("bili-text-button", { onclick }, label);

const load = async (path, parameters) => {
  const response = await fetch(`${path}?${new URLSearchParams({ oid: video.aid, ...parameters })}`);
  return (await response.json()).data;
};

const comment = (row) =>
  component(
    "bili-comment-renderer",
    { id: "comment", data: row },
    make("small", {}, `${row.member.uname} · 赞 ${row.like}`),
    component("bili-rich-text", {}, make("div", { id: "contents" }, row.content.message)),
  );

const replies = (root) => {
  const rows = make("div", {}, ...(root.replies ?? []).map(comment));
  const more = make("div", { id: "view-more" });
  const pager = make("div", { id: "pagination-body" });
  const turn = async (pn) => {
    const data = await load("/x/v2/reply/reply", { root: root.rpid_str, pn, ps: 10 });
    const last = Math.ceil(data.page.count / data.page.size);
    const numbers = new Set([1, pn - 2, pn - 1, pn, pn + 1, pn + 2, last]);
    const offered = [...numbers].filter((number) => number >= 1 && number <= last);
    rows.replaceChildren(...data.replies.map(comment));
    more.remove();
    pager.replaceChildren(
      ...offered.map((number) => {
        const choice = button(String(number), () => turn(number));
        choice.dataset.idx = number - 1;
        return choice;
      }),
    );
  };
  if (root.rcount > rows.children.length) {
    more.append(button(`共${root.rcount}条回复，点击查看`, () => turn(1)));
  }
  return component("bili-comment-replies-renderer", {}, rows, more, pager);
};

const thread = (row) =>
  component(
    "bili-comment-thread-renderer",
    { data: row },
    comment(row),
    make("div", { id: "replies" }, replies(row)),
  );

const commentArea = () => {
  const [header, feed, end] = ["header", "feed", "end"].map((id) => make("div", { id }));
  let list = { mode: 3, offset: "" };
  const loadMore = async () => {
    const asked = list;
    if (asked.isLoading || asked.isEnd) return;
    asked.isLoading = true;
    const pagination_str = JSON.stringify({ offset: asked.offset });
    const data = await load("/x/v2/reply/wbi/main", { mode: asked.mode, pagination_str });
    if (asked !== list) return;
    const { is_end, pagination_reply } = data.cursor ?? { is_end: true };
    list = { mode: asked.mode, offset: pagination_reply?.next_offset, isEnd: is_end };
    feed.append(...[...(data.top_replies ?? []), ...(data.replies ?? [])].map(thread));
    if (!header.firstChild) {
      const tabs = [button("最热", () => sortBy(3)), button("最新", () => sortBy(2))];
      header.append(component("bili-comments-header-renderer", {}, ...tabs));
    }
  };
  const sortBy = (mode) => {
    if (mode === list.mode) return;
    list = { mode, offset: "" };
    feed.replaceChildren();
    loadMore();
  };
  const watch = (entries) => entries.at(-1).isIntersecting && loadMore();
  new IntersectionObserver(watch, { rootMargin: "50px" }).observe(end);
  return component("bili-comments", {}, header, feed, end);
};

const player = () => {
  const part = video.pages[(new URLSearchParams(location.search).get("p") ?? 1) - 1];
  const loaded = new Set();
  const seek = (seconds) => {
    const index = Math.floor(seconds / 360) + 1;
    if (loaded.has(index)) return;
    loaded.add(index);
    fetch(`/x/v2/dm/wbi/web/seg.so?oid=${part.cid}&segment_index=${index}`);
  };
  window.player = { seek };
  seek(0);
  return make("div", { id: "player" }, `P${part.page} · ${part.duration} 秒`);
};

if (video) {
  const { view, like, reply, danmaku } = video.stat;
  document.querySelector("main").append(
    make("p", {}, `${video.owner.name} · 播放 ${view} · 赞 ${like} · 评论 ${reply} · 弹幕 ${danmaku}`),
    player(),
    make("p", {}, video.desc),
    make("div", { id: "commentapp" }, commentArea()),
  );
}
