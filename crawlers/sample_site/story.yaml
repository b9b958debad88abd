# Three days in the life of a cooking studio and its rival. All of it is invented.
#
# comments: by day. An entry is a text, or has `text` and any of likes, copies, by_creator,
#           is_pinned and replies (entries too, which may name a later `day`).
# chorus:   by day, how many of the stock lines below each mood adds.
# danmaku:  bursts at a second of a part; `chatter` adds that many stock ones anywhere.

chorus:
  warm: [
    太好看了, 看饿了，马上去做, 已三连，期待下一期, 讲得真清楚, 这期质量真高, 好治愈，喜欢这种节奏,
    宝藏up主, 收藏了，周末就试试, 画面拍得太美了, 声音好听，百看不厌, 跟着做成功了，全家都说好吃,
    每期必看，从不失望, 新手也能看懂，太贴心了, 这手艺真厉害, 看完心情都变好了, 良心教程，感谢分享,
    配乐选得真棒, 关注了，做得太用心了, 下饭神器，越看越香, 剪辑很舒服，没有一句废话, 终于更新了，开心,
    这才是美食区该有的样子, 爱了爱了, 细节满分, 推荐给朋友了，都说好, 看得我口水直流, 支持，继续加油,
    是我见过最靠谱的做法, 学到了，非常实用, 温暖又好看]
  plain: [
    先码住, 第一次刷到这个号, 从首页来的, 我们这边一般放葱, 正在食堂看, 打卡, 我家用的是电磁炉,
    路过看看, 明天去买材料, 半夜两点在看, 我妈也是这么做的, 北方人表示没见过, 二倍速看完, 来了,
    同学发给我的, 我一般少放点盐]
  cold: [
    太失望了, 越来越敷衍了, 浪费我十分钟, 取关了，没意思, 全是套路，看着真烦, 这期真的难看,
    一点诚意都没有, 质量下滑得太厉害了, 尴尬得看不下去, 吃相太难看了, 把观众当傻子, 又臭又长,
    再也不信了, 剪得乱七八糟, 真让人寒心, 差评，毫无干货, 假得要命, 看完只觉得恶心]

danmaku_chatter: [
  来了, 前排, 打卡, 好香啊, 看饿了, 学到了, 这刀工真好, 背景音乐好听, 先收藏, 火是不是有点大,
  我家也这么做, 哈哈哈哈, "111", "。。。", asdfgh, "2333", 有人吗, 第一, 这个碗好看, 深夜放毒]

videos:
  # The breakout.
  - aid: 113000000000101
    by: studio
    title: 外婆的葱油拌面，十分钟还原小时候的味道
    description: 外婆口述，我们照做。小葱一把，生抽三勺，老抽一勺，糖一勺。
    category: 美食制作
    tags: [葱油拌面, 家常菜, 上海, 面条]
    staff: {导演: 小灯, 参演: 外婆}
    published_day: 0
    part_seconds: [412]
    views: [9200, 31000, 486000]
    like_rate: 0.11
    comments:
      0:
        - text: 配方在简介里。熬葱油一定要小火，大家做了记得来交作业！
          by_creator: true
          is_pinned: true
          likes: 820
          replies:
            - 交作业，一次成功，太香了
            - 小火熬了二十分钟，满屋都是葱香，真幸福
            - {text: 第一次下厨就被室友夸了，谢谢你们, day: 1}
            - {text: 火大了，葱全糊了，好苦, day: 1}
            - {text: 做给爸爸吃，他连吃两碗，好开心, day: 2}
        - {text: 外婆一开口我就想家了，拍得真好, likes: 310}
        - text: 可以用大葱代替小葱吗？
          likes: 45
          replies: [{text: 可以的，切细一点，多熬三分钟, by_creator: true}]
        - 面条根根分明，看着就好吃
      1:
        - {text: 葱油一次熬多了，放冰箱能保存多久？, likes: 264}
        - {text: 外婆说“慢一点才香”，这句话太暖了, likes: 198}
        - 照着做了，比楼下面馆的还好吃
        - 字幕有点小，手机上看着费劲
      2:
        - {text: 看哭了，我外婆以前也总给我做这碗面，谢谢你们把它拍下来, likes: 2900}
        - {text: 热门来的，今年看过最好的美食视频, likes: 1400}
        - {text: 请问用的是什么面？碱水面还是挂面？, likes: 530}
        - {text: 能不能出一期外婆的红烧肉？, likes: 610}
        - text: 葱油拌面放糖就是邪教，甜的根本没法吃
          likes: 150
          replies:
            - text: 本帮做法本来就放糖，不懂别乱说
              replies:
                - text: 难吃还不让人说了？真搞笑
                  replies: [你做都没做过就说难吃，杠精一个, 说话这么冲，素质真差]
            - text: 一勺糖是提鲜的，吃不出甜味
              replies: [{text: 我试过，就是甜得发腻, replies: [那是你放多了]}]
            - 我们家放，邻居家不放，都挺好吃
            - 又开始了，甜咸之争
            - 不爱吃就别放，有什么好吵的
            - {text: 糖可以不放，按自己口味来就好, by_creator: true}
            - 评论区吵得真烦
        - {text: 加微信领全套小吃配方，在家日赚五百，名额有限, copies: 14, likes: 0}
        - 外婆好可爱，祝外婆身体健康
        - 在国外留学，今晚就靠这碗面续命了，好吃
    chorus: {0: {warm: 9, plain: 3}, 1: {warm: 16, plain: 5}, 2: {warm: 30, plain: 12, cold: 1}}
    chatter: 50
    danmaku:
      - {at: 128, days: [0, 1, 2, 2], count: 36, lines: [这一声滋啦太治愈了, 香迷糊了, 隔着屏幕都闻到了, 好香好香]}
      - {at: 371, days: [1, 2, 2], count: 48, lines: [泪目, 想外婆了, 外婆好可爱, 太感动了, 慢一点才香]}

  # Sponsored, and liked until the pan arrives.
  - aid: 113000000000102
    by: studio
    title: 一口锅做一周晚饭｜云杉不粘锅合作
    description: 本期由云杉不粘锅赞助。七天七道菜，只洗一口锅。
    category: 美食制作
    tags: [不粘锅, 一人食, 晚饭, 合作]
    staff: {导演: 小灯}
    published_day: -1
    part_seconds: [305]
    views: [42000, 55000, 61000]
    like_rate: 0.035
    comments:
      0:
        - {text: 恰饭也这么用心，七道菜都想学, likes: 120}
        - 锅的颜色真好看，已经下单了
        - 周三那道番茄炖蛋太棒了
        - text: 这个锅电磁炉能用吗？
          likes: 60
          replies: [{text: 能用的，我们拍摄时就是电磁炉, by_creator: true}]
      1:
        - text: 锅到了，煎第一个鸡蛋就粘，和视频里完全不一样，太坑了
          likes: 480
          replies:
            - 我的也粘，还以为是自己不会用
            - 是不是没开锅？
            - {text: 开了也没用，质量就是差, day: 2}
            - {text: 同款翻车，客服还不理人，气死了, day: 2}
            - {text: 已经申请退货，再也不买了, day: 2}
        - {text: 直播间比你们的专属链接还便宜六十，被坑了, likes: 350}
        - 菜不错，就是广告有点长
      2:
        - {text: 用了两天涂层就掉了，这种垃圾也敢推荐, likes: 920}
        - {text: 涂层掉了还能继续用吗？对身体有没有害？, likes: 410}
        - {text: 这么多人反映问题，你们打算什么时候回应？, likes: 770}
        - {text: 退货运费谁出？, likes: 95}
        - 关注三年了，这次真的很失望
        - 接广告之前自己都不试用，太不负责任了
        - 五分钟的视频三分钟在夸锅，烦死了
        - 手柄是松的，差点烫到孩子，太可怕了
    chorus: {0: {warm: 20, plain: 4}, 1: {warm: 6, plain: 4, cold: 7}, 2: {warm: 1, plain: 3, cold: 18}}
    chatter: 30
    danmaku:
      - {at: 95, days: [1, 2, 2], count: 44, lines: [广告太长了, 别买，会粘, 骗人的, 又是广告，真烦, 快跑]}

  # An older video in two parts, with a slow and steady audience.
  - aid: 113000000000103
    by: studio
    title: 新手刀工课：从握刀到切丝
    description: 第一集讲握刀，第二集切土豆丝。
    category: 美食制作
    tags: [刀工, 教程, 土豆丝]
    published_day: -12
    part_seconds: [100, 700]
    views: [128000, 129500, 130900]
    like_rate: 0.07
    comments:
      -10:
        - {text: 练了一周，土豆丝终于不是土豆条了，感谢, likes: 240}
        - {text: 左撇子也是一样的握法吗？, likes: 88}
      0:
        - 慢动作那段太有用了
        - text: 新手买什么刀合适？
          replies: [{text: 一把普通的中式片刀就够了, by_creator: true}, 超市几十块的就行]
      1: [第二集收音不好，杂音听着难受]
      2: [能讲讲怎么磨刀吗？]
    chorus: {-10: {warm: 12, plain: 4}, 0: {warm: 5, plain: 2}, 1: {warm: 5, plain: 2}, 2: {warm: 4, plain: 2}}
    chatter: 30
    danmaku:
      - {part: 2, at: 520, days: [-10, 0, 1, 2], count: 24, lines: [太厉害了, 眼睛会了手不会, 这也太细了, 强]}

  # Two ordinary videos, against which the breakout stands out.
  - aid: 113000000000104
    by: studio
    title: 电饭锅焖饭，一锅出
    description: 米、腊肠、土豆一起下锅。
    category: 美食制作
    tags: [焖饭, 电饭锅, 一人食]
    published_day: -1
    part_seconds: [186]
    views: [30000, 41000, 47000]
    like_rate: 0.06
    comments:
      0: [懒人福音，锅巴特别香, 水要比平时少放一点吗？]
      1: [做出来有点夹生，不太好吃]
    chorus: {0: {warm: 5, plain: 2}, 1: {warm: 3, plain: 1}, 2: {warm: 2, plain: 1}}
    chatter: 0
    danmaku: []

  - aid: 113000000000105
    by: studio
    title: 三分钟学会溏心蛋
    description: 水开下锅，六分半，过冰水。
    category: 美食制作
    tags: [溏心蛋, 早餐, 教程]
    published_day: -1
    part_seconds: [174]
    views: [26000, 35000, 39000]
    like_rate: 0.055
    comments:
      0: [时间刚刚好，蛋黄太漂亮了]
      2: [过冰水这招真管用，壳好剥多了]
    chorus: {0: {warm: 5, plain: 3}, 1: {warm: 3, plain: 1, cold: 1}, 2: {warm: 2, plain: 1}}
    chatter: 0
    danmaku: []

  - aid: 113000000000201
    by: rival
    title: 凌晨四点的早市，二十块钱能吃到什么
    description: 跟着摊主出摊，从豆浆吃到生煎。
    category: 美食探店
    tags: [早市, 探店, 生煎, 豆浆]
    published_day: -2
    part_seconds: [268]
    views: [88000, 104000, 115000]
    like_rate: 0.06
    comments:
      0:
        - {text: 烟火气十足，摊主大叔笑得真好看, likes: 330}
        - {text: 这个早市在哪条路？几点收摊？, likes: 140}
        - 镜头晃得我头晕
      1:
        - text: 二十块吃这么多，太实惠了
          replies: [我上周去已经涨价了, 生煎确实好吃, 拍完就要排队了]
      2: [专门去吃了，豆浆很香，没有骗人]
    chorus: {0: {warm: 14, plain: 6, cold: 2}, 1: {warm: 10, plain: 4, cold: 2}, 2: {warm: 8, plain: 4, cold: 1}}
    chatter: 30
    danmaku:
      - {at: 190, days: [0, 1, 2], count: 22, lines: [这个生煎绝了, 爆汁了, 馋哭了]}

  # Behind the login wall: signed out, only three threads show.
  - aid: 113000000000202
    by: rival
    title: 挑战全城最辣的一碗面
    description: 老板说没人吃完过。请勿模仿。
    category: 美食探店
    tags: [挑战, 辣, 面条]
    published_day: 0
    part_seconds: [195]
    views: [26000, 47000, 58000]
    like_rate: 0.04
    is_walled: true
    comments:
      0:
        - {text: 哈哈哈哈表情太好笑了, likes: 400}
        - {text: 为了流量糟蹋身体，真没必要, likes: 360}
        - {text: 老板全程淡定，太有意思了, likes: 290}
    chorus: {0: {warm: 8, plain: 8, cold: 5}, 1: {warm: 7, plain: 6, cold: 5}, 2: {warm: 4, plain: 4, cold: 3}}
    chatter: 20
    danmaku:
      - {at: 140, days: [0, 1, 2], count: 20, lines: [哈哈哈哈哈, 看着都胃疼, 快喝牛奶]}
