import jieba.posseg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.sentiment.recipe.corpora import COMMENTS, Corpora
from ml.text import read_list
from ml.text.emotes import attitude, emotes, without_emotes
from ml.text.folding import clip, fold
from ml.text.language import Language, language_of
from ml.text.phrases import phrases, tag
from ml.text.words import NEGATORS, STOP_WORDS, USER_WORDS_FILE, Segmenter, segmenter


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("ＹＹＤＳ！１２３", "yyds!123"),
        ("這個視頻真難看", "这个视频真难看"),
        ("回复 @某 某 :说得对", "说得对"),
        ("@小明 快来看", "@ 快来看"),
        ("@用户快来看", "@快来看"),
        ("写信到 me@example.org", "写信到 me@example.org"),
        ("哈哈哈哈哈哈哈", "哈哈哈"),
        ("哈哈哈哈", "哈哈哈"),
        ("好看好看好看", "好看好看"),
        ("看 https://example.org/a?b=1 这个", "看 http 这个"),
        (" 好\u200b看\n\x00啊\ud83d ", "好看 啊"),
    ],
)
def test_fold(text, folded):
    assert fold(text) == folded


def test_clip_keeps_both_ends():
    assert clip("abcdefgh", 4) == "abgh"
    assert clip("abcd", 4) == "abcd"


@given(st.text() | st.text("好看不[]笑哭 a1@:😂"))
def test_cutting_loses_nothing_but_spaces(text):
    folded = fold(text)
    assert "".join(segmenter().cut(folded)) == folded.replace(" ", "")


def test_slang_and_emotes_stay_whole():
    assert segmenter().cut("up主绝绝子[笑哭]") == ["up主", "绝绝子", "[笑哭]"]


def test_a_users_own_words_stay_whole():
    assert "星河片场" not in segmenter().keywords("星河片场更新了")
    assert "星河片场" in Segmenter(["星河片場", ""]).keywords("星河片场更新了")


def test_keywords_and_search_words():
    keywords = segmenter().keywords("回复 @用户 :这个動畫片真的不好看，动画片 2333 哈哈哈哈[笑哭]")
    assert keywords == ["动画片", "好看"]
    words = set(segmenter().search_words("这个动画片真的不好看,动画片 2333"))
    assert {"动画", "动画片", "不", "好看", "2333"} <= words
    assert "," not in words


def test_stop_words_spare_negators():
    assert {"不", "没有"} <= NEGATORS
    assert not NEGATORS & STOP_WORDS


def test_the_rust_port_cuts_as_jieba_does(shared_data):
    reference = jieba.Tokenizer()
    for word in read_list(USER_WORDS_FILE):
        reference.add_word(word)
    rows = Corpora(shared_data).rows(COMMENTS, "dev")
    texts = [fold(row["text"]) for row in rows if "[" not in row["text"]]
    same = [
        segmenter().cut(text) == [word for word in reference.cut(text) if word != " "]
        for text in texts
    ]
    assert sum(same) / len(same) > 0.98


def test_the_rust_port_finds_the_phrases_that_jieba_does(shared_data, monkeypatch):
    texts = [row["text"] for row in Corpora(shared_data).rows(COMMENTS, "dev")][:1000]
    found = list(map(phrases, texts))
    reference = jieba.posseg.POSTokenizer()
    for word in read_list(USER_WORDS_FILE):
        reference.add_word(word)
    monkeypatch.setattr(
        "ml.text.phrases.tag", lambda text: map(tuple, reference.cut(without_emotes(fold(text))))
    )
    same = [ours == phrases(text) for ours, text in zip(found, texts, strict=True)]
    assert sum(same) / len(same) > 0.93


def test_parts_of_speech_and_phrases():
    assert ("画面", "n") in tag("畫面很漂亮")
    assert phrases("画面非常漂亮，演员不漂亮，打戏很精彩[笑哭]") == ["非常漂亮", "不漂亮", "很精彩"]


def test_emotes():
    text = "好[笑哭][OK][1][see above]👍🏽❤️🇨🇳[笑哭]©"
    assert emotes(text) == ["[笑哭]", "[OK]", "👍", "❤", "🇨🇳"]
    assert without_emotes(text) == "好[1][see above]©"


def test_attitudes_follow_use_and_not_looks():
    assert attitude("[打call]") > 0.5
    assert attitude("😅") < -0.5
    assert attitude("[没见过]") is None


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        (Language.CHINESE, ["好看", "这个BGM太nice了", "yyds", "666", "😂", "[doge]", "hhhh"]),
        (Language.CHINESE, ["好耶ヽ(✿ﾟ▽ﾟ)ノ", "优雅の猫", "Σ(ﾟдﾟ;)", "awsl[tv_doge]"]),
        (Language.CHINESE, ["竟然是ブルーバード", "这首歌叫さくらさくら", "好喜欢방탄소년단"]),
        (Language.ENGLISH, ["I love this", "sooo goood", "Who's here in 2024?", "nice[doge]"]),
        (Language.OTHER, ["この動画は面白い", "すごい", "最高です", "정말 재미있어요", "대박"]),
        (Language.OTHER, ["Очень круто", "جميل جدا", "สนุกมาก", "बहुत अच्छा", "Hay quá bạn ơi"]),
        (Language.OTHER, ["Me gusta mucho este video", "C'est vraiment nul", "Das ist so gut"]),
    ],
)
def test_language(language, texts):
    assert {text: language_of(fold(text)) for text in texts} == dict.fromkeys(texts, language)
