"""Five weeks of an invented studio and its rivals, with something for every question to find."""

import itertools
import random
from collections import defaultdict
from datetime import timedelta

from ml.topics.knowledge.loading import DEMO_KNOWLEDGE, load, sources_at
from ml.topics.stage import annotate_videos
from storage.watchlist import Source, watch
from tests.studio import at, comment, counters, coverage, danmaku, video

_listed = str.split

LAST_DAY = 34
BREAKOUT, SPONSORED = "studio-8", "studio-7"

_CREATORS = {"studio": "灯笼厨房", "lane": "巷口食记", "hill": "山里的早饭"}
_DISHES = _listed("""
    葱油拌面 番茄炖牛腩 麻婆豆腐 糖醋排骨 腌笃鲜 酸菜鱼 三杯鸡 红烧肉 桂花糖藕 生煎包
    牛肉面 煎饼果子 肠粉 羊肉泡馍 锅贴 螺蛳粉 豆花 热干面 竹筒饭 艾草青团 柴火鸡 糍粑
    腊肉焖饭 野菜饺子 米糕 菌子汤 烤红薯
""")
_TITLES = {"studio": "在家做{}，一次成功", "lane": "开了三十年的{}小店", "hill": "雨天，做一顿{}"}
_PRAISE = _listed("""
    画面太美了，每一帧都想收藏 配乐真好听，很治愈 剪辑很舒服，节奏刚刚好 故事讲得真好，很感动
    看饿了，太香了 教程很清楚，新手也学会了 刀工真厉害，佩服[打call]
    镜头好漂亮，质量真高 家人都夸好吃，谢谢分享 宝藏频道，已三连[赞] 声音温柔，好喜欢
    火候讲得真细，很实用 期待下一期，加油
""")
_REMARKS = _listed("""
    电磁炉可以做吗？ 酱油用的是哪种？ 正在食堂看 明天去买材料 我们这边一般放辣椒
    背景音乐叫什么？ 从首页来的
""")
_COMPLAINTS = _listed("""
    背景音乐太吵了，难受 剪辑太乱了，看得头晕 字幕错字太多，很敷衍 节奏太拖沓，浪费时间
    照着做了，真难吃
""")
_BACKLASH = _listed("""
    全是广告，太失望了 恰饭恰得真难看，取关 广告太长了，恶心 涂层三天就掉了，垃圾
""")
_QUARREL = _listed("""
    你根本不懂，别胡说八道 真恶心，素质太差 难吃还不让人说，无语 胡说，你才是杠精 吵得真烦
""")
_FLOOD = "加微信领全套小吃配方，名额有限"


def records():
    rng, ids, dishes = random.Random(7), map(str, itertools.count(1000)), iter(_DISHES)
    for offset, creator_id in enumerate(_CREATORS):
        for number in range(9):
            video_id = f"{creator_id}-{number}"
            born = 4 * number - offset if number else -offset
            title = _TITLES[creator_id].format(next(dishes))
            yield from _video(rng, video_id, creator_id, title, born)
            for day in range(max(born, 0), LAST_DAY + 1):
                yield from _day_of_comments(rng, ids, video_id, day, day - born)
            for _ in range(150):
                second = rng.choice([rng.uniform(0, 300), rng.gauss(130, 9), rng.gauss(250, 6)])
                text = rng.choice(_PRAISE + _REMARKS + _COMPLAINTS[:2])
                yield danmaku(next(ids), text, video_id=video_id, offset_ms=int(second * 1000))
    yield from _incidents(ids)


def _video(rng, video_id, creator_id, title, born):
    described = {
        "video_id": video_id,
        "creator_id": creator_id,
        "creator_name": _CREATORS[creator_id],
        "category": "美食",
        "tags": rng.sample(["家常菜", "探店", "早餐", "慢生活", "一人食", "面食", "教程"], 2),
        "duration_seconds": rng.randrange(300, 900),
        "published_at": at(born) + timedelta(hours=rng.choice([-4, 0, 5, 6, 8])),
    }
    yield video(born, title=title[:6], **described)
    yield video(born + 1, title=title, **described)
    reach, like_rate, views = rng.uniform(9_000, 22_000), rng.uniform(0.03, 0.1), 0
    for day in range(born, LAST_DAY + 1):
        age = day - born
        surge = 1 + 2 * age if video_id == BREAKOUT else 1
        views += int(reach * surge * rng.uniform(0.9, 1.1) / (1 + age) ** 0.9)
        shares = {"like": like_rate, "favourite": 0.03, "coin": 0.02, "share": 0.005}
        others = {f"{name}_count": int(views * share) for name, share in shares.items()}
        yield counters(day, video_id=video_id, view_count=views, **others)
        advertised = views // 300
        outcome, part = ("login_required", 0.2) if video_id == "lane-3" else ("complete", 1)
        fetched = {"fetched_count": int(advertised * part), "advertised_count": advertised}
        yield coverage(outcome, day, video_id=video_id, **fetched)


def _day_of_comments(rng, ids, video_id, day, age):
    weights = [6, 3, random.Random(video_id).uniform(0.3, 3)]
    moods = rng.choices([_PRAISE, _REMARKS, _COMPLAINTS], weights, k=60 // (age + 1))
    if video_id == SPONSORED and day >= LAST_DAY - 2:
        moods += [_BACKLASH] * (40 if day == LAST_DAY - 2 else 15)
    for lines in moods:
        likes = int(rng.paretovariate(1.3)) - 1
        seen = {"video_id": video_id, "posted_at": at(day), "like_count": likes}
        yield comment(next(ids), rng.choice(lines), day, **seen)


def _incidents(ids):
    seen = {"day": LAST_DAY, "video_id": BREAKOUT, "posted_at": at(LAST_DAY), "like_count": 2}
    for _ in range(12):
        yield comment(next(ids), _FLOOD, **seen)
    yield comment("markup", "照着做<b>真的</b>很好吃", **seen | {"like_count": 400})
    yield comment(parent := "quarrel", "放糖就是邪教，难吃死了", **seen | {"like_count": 150})
    for text in _QUARREL:
        yield comment(reply := next(ids), text, parent=parent, **seen)
        parent = reply
    abroad = {"platform": "youtube", "video_id": "abroad"}
    yield video(title="Candied lotus root", creator_id="UC1", creator_name="灯笼厨房", **abroad)
    yield counters(LAST_DAY, view_count=5400, **abroad)


def publish(studio):
    nights = defaultdict(list)
    for record in records():
        nights[record.observed_at.date()].append(record)
    for night in sorted(nights):
        studio.land(*nights[night], night=night)
    own = {"platform": "bilibili", "kind": "creator", "target_id": "studio", "is_own": True}
    watch(studio.settings, Source(url="u", site="s", **own))
    studio.owner_sql(
        """
        insert into app.video_labels (platform, video_id, work_id, is_sponsored) values
            ('bilibili', %s, null, true),
            ('bilibili', %s, 'lotus', null),
            ('youtube', 'abroad', 'lotus', null)
        """,
        SPONSORED,
        BREAKOUT,
    )
    studio.night()
    load(studio.settings.folder("topics"), sources_at([DEMO_KNOWLEDGE]))
    annotate_videos(studio.settings)
