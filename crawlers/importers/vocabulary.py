"""What tools and people call each field.

Names are column keys: lower case, with no spaces or punctuation. A name before a "|" wins over
those after it, and two columns whose names rank alike are ambiguous. Earlier fields choose first.
"""

from crawlers.importers.options import Kind
from storage.tables.texts import COMMENT_TEXT_NAMES, DANMAKU_TEXT_NAMES, LOOSE_TEXT_NAMES

# Bilibili's own names for a video, whose digits are an aid.
AID_NAMES = "aid avid av av号 oid 视频aid 视频av号"
_VIDEO = (
    f"bvid bv bv号 视频bv号 视频bvid | videoid awemeid 视频id 作品id | {AID_NAMES} | vid dougaid"
    " noteid 视频编号 视频号 | videourl awemeurl videolink 视频链接 视频地址 视频网址 作品链接"
)
_VIDEO_OF_A_TEXT = (
    f"{_VIDEO} | video 视频 所属视频 来源视频 | episode 剧集 集数"
    " | url link 链接 网址 | videotitle 视频标题 视频名称 作品标题"
)
_COMMON = {
    "platform": "platform 平台 来源平台 | site 网站",
    "observed_at": "observedat lastmodifyts | fetchedat crawledat scrapedat collectedat exportedat"
    " crawltime fetchtime scrapetime 采集时间 抓取时间 爬取时间 导出时间 采集日期 抓取日期",
}
_AUTHOR = {
    "author_key": "authorkey",
    "author_id": "authorid userid uid mid midhash useruid membermid authorchannelid 用户id 用户uid"
    " 用户mid 评论者id 评论人id 评论者uid 评论用户id 发送者id 发送者uid 发送者哈希 用户哈希"
    " 用户hash | creatorhash userhash senderid senderhash uidhash | secuid | channel sender",
    "author_name": "author authorname authordisplayname user username nickname usernickname uname"
    " memberuname commenter 用户 用户名 用户名称 昵称 用户昵称 评论者 评论人 评论用户 评论者昵称"
    " 评论人昵称 发送者 发送者昵称 一级评论用户 | name 作者 姓名",
}
_WRITTEN = (
    "unix sentunix unixtime timeparsed 发送时间戳 评论时间戳 发布时间戳 | commenttime commentdate"
    " 评论时间 评论日期 留言时间 一级评论时间"
    " | ctime createtime createdat created creationtime createdtime"
    " createdate publishedat publishtime published posted posttime postdate sendtime senttime"
    " sendat sentat sent 发送时间 发送日期 发布时间 发表时间 创建时间 发布日期 发表日期"
    " | timestamp 时间戳 | 回复时间 | datetime 日期时间 | date 日期 | time 时间"
)
_LIKES = (
    "likecount | commentlikes 评论点赞数 评论点赞量 一级评论点赞数"
    " | likes like liked likedcount likescount"
    " likenum numlikes diggcount votes upvotes 点赞 点赞数 点赞量 点赞数量 点赞次数 赞 赞数 获赞"
    " 获赞数"
)
MILLISECOND_NAMES = "offsetms progress ms progressms positionms timems 毫秒"
SECOND_NAMES = "offsetseconds offsets seconds 出现时间秒 视频时间秒 时间秒 秒"

_NAMES = {
    Kind.COMMENTS: {
        "text": f"{COMMENT_TEXT_NAMES} 一级评论 一级评论内容 主评论 contentmessage textoriginal"
        f" | text {LOOSE_TEXT_NAMES} textdisplay | 回复内容",
        "reply_text": "replytext replycontent replies reply 回复内容 回复 二级评论 二级评论内容"
        " 子评论 子评论内容",
        "comment_id": "commentid 评论id | rpidstr | rpid 评论编号 | cid | id 编号 | 序号",
        "parent_comment_id": "parentcommentid | parentstr | parentid parent parentrpid parentcid"
        " replytoreplyid inreplytoid 上级评论id 父评论id 父级评论id 上级id 父id 回复评论id",
        "root_comment_id": "rootcommentid | rootstr | rootid root rootrpid 根评论id 主评论id"
        " 一级评论id | replyid",
        "video_id": _VIDEO_OF_A_TEXT,
        **_COMMON,
        **_AUTHOR,
        "is_creator": "iscreator authorisuploader 是否up主 是否作者",
        "posted_at": f"postedat | {_WRITTEN}",
        "time_of_day": "time 时间",
        "like_count": _LIKES,
        "reply_count": "replycount subcommentcount rcount replycommenttotal totalreplycount"
        " repliescount 回复数 回复量 回复数量 子评论数 二级评论数 二级评论条数"
        " | replies reply 回复",
    },
    Kind.DANMAKU: {
        "text": f"{DANMAKU_TEXT_NAMES} | text {LOOSE_TEXT_NAMES} danmu",
        "danmaku_id": "danmakuid 弹幕id | idstr | dmid | rowid id",
        "video_id": _VIDEO_OF_A_TEXT,
        **_COMMON,
        **_AUTHOR,
        "part": "part page 分p",
        "part_id": "partid cid chatid",
        "offset_ms": f"{MILLISECOND_NAMES} | {SECOND_NAMES} | offset position videotime playtime"
        " appeartime 出现时间 弹幕出现时间 视频时间 视频内时间 视频进度 播放时间 发送位置 弹幕位置"
        " 时间点 进度 | 弹幕时间 time 时间",
        "sent_at": f"sentat | 弹幕发送时间 | {_WRITTEN} 弹幕时间",
        "mode": "mode 弹幕类型 弹幕模式 模式",
        "weight": "weight 权重",
    },
    Kind.VIDEOS: {
        "video_id": f"{_VIDEO} | id | url link 链接 | video 视频",
        **_COMMON,
        "title": "title videotitle 标题 视频标题 视频名称 作品标题 作品名称",
        "description": "description desc 简介 视频简介 描述 视频描述",
        "creator_id": "creatorid | channelid ownermid authoruid userid mid uid uploaderid up主id"
        " up主uid 作者id | creatorhash",
        "creator_name": "creatorname | ownername authornickname nickname uploader author up主 作者"
        " up主名称 up主昵称 作者昵称 | channel",
        "duration_seconds": "durationseconds | duration 时长 视频时长",
        "director": "director 导演",
        "cast_names": "castnames cast actors 演员 主演",
        "category": "category tname 分区 分类",
        "tags": "tags 标签",
        "part_ids": "partids",
        "poster_url": "posterurl | videocoverurl coverurl cover thumbnail pic 封面",
        "url": "url videourl awemeurl link 链接 视频链接 视频地址 作品链接",
        "published_at": "publishedat | createtime pubdate publishtime createdat uploaddate 发布时间"
        " 发布日期 投稿时间 上传时间",
        "snapshot_date": "snapshotdate | 统计日期 数据日期 | date day 日期",
        "view_count": "viewcount | videoplaycount playcount views view play statview 播放量 播放数"
        " 播放 播放次数 观看数",
        "like_count": f"{_LIKES} statlike",
        "dislike_count": "dislikecount | dislikedcount dislikes 点踩数",
        "comment_count": "commentcount | videocomment comments statreply 评论数 评论量 评论",
        "danmaku_count": "danmakucount | videodanmaku danmaku statdanmaku 弹幕数 弹幕量 弹幕",
        "favourite_count": "favouritecount | favoritecount videofavoritecount collectedcount"
        " favorites favourites statfavorite 收藏数 收藏量 收藏",
        "coin_count": "coincount | videocoincount coins coin statcoin 投币数 硬币数 投币 硬币",
        "share_count": "sharecount | videosharecount shares share statshare 分享数 分享量 转发数"
        " 转发量 分享 转发",
        "score": "score 评分",
    },
}

# For each kind and field, the rank of each name: 0 is the best.
RANKS = {
    kind: {
        field: {name: rank for rank, tier in enumerate(names.split("|")) for name in tier.split()}
        for field, names in fields.items()
    }
    for kind, fields in _NAMES.items()
}
KNOWN_NAMES = frozenset(
    name for fields in RANKS.values() for names in fields.values() for name in names
)
# For a field that no name matches.
_TIME_PATTERN = (
    r"(?!视频|作品).*(评论|发布|发表|留言|发送|创建).*(时间|日期)"
    r"|(date|time)?(comment|post|publish|creat|writ)[a-z]*(time|date|stamp|at|on|ed|utc)"
)
PATTERNS = {
    "text": r"(用户|观众|网友|粉丝|原始|原)(评论|留言|弹幕)(内容|文本)?|(评论|弹幕)原文"
    r"|(user|viewer|raw|review|message)(comment|text|content)",
    "posted_at": _TIME_PATTERN,
    "sent_at": _TIME_PATTERN,
    "like_count": r"(?!视频|作品).*(点赞|获赞|赞同)(总|人|次)?(数|量|数量)?|(numberof|total)likes",
}
# Columns that only one kind of table has.
TELLTALES = {
    Kind.DANMAKU: frozenset(
        f"{DANMAKU_TEXT_NAMES} danmakuid dmid 弹幕id offsetms progress ms 出现时间 弹幕出现时间"
        " 弹幕时间 弹幕类型 弹幕模式 弹幕池 sentat offset offsetseconds 视频内时间 发送位置".split()
    ),
    Kind.COMMENTS: frozenset(f"{COMMENT_TEXT_NAMES} commentid rpid 评论id 评论时间".split()),
    Kind.VIDEOS: frozenset([*RANKS[Kind.VIDEOS]["view_count"], "snapshotdate", "awemetype"]),
}
