// The popular page, or a creator's: the list loads after the document, a page at a time.

const mid = location.pathname.match(/^\/space\/(\d+)/)?.[1];
const list = document.createElement("ul");
const next = Object.assign(document.createElement("button"), { textContent: "下一页", hidden: true });
document.querySelector("main").append(list, next);

const show = async (pn) => {
  const path = mid ? `/x/space/wbi/arc/search?mid=${mid}&` : "/x/web-interface/popular?";
  const { data } = await (await fetch(`${path}pn=${pn}`)).json();
  list.replaceChildren(
    ...(data.list.vlist ?? data.list).map(({ bvid, title, owner }) => {
      const link = (href, textContent) =>
        Object.assign(document.createElement("a"), { href, textContent });
      const row = document.createElement("li");
      row.append(link(`/video/${bvid}/`, title), " · ", link(`/space/${owner.mid}`, owner.name));
      return row;
    }),
  );
  next.hidden = data.no_more ?? pn * data.page.ps >= data.page.count;
  next.onclick = () => show(pn + 1);
};

show(1);
