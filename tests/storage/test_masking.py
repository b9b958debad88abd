import pytest
from hypothesis import given
from hypothesis import strategies as st

from storage.masking import Pseudonyms, mask_text
from storage.settings import Settings


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("@小明 快来看", "@用户 快来看"),
        ("好看@小明，@Ann_1", "好看@用户，@用户"),
        ("回复 @a b，c :同意", "回复 @用户 :同意"),
        ("好看＠小明＠小红 快来", "好看@用户@用户 快来"),
        ("回复 ＠a b，c ：同意", "回复 @用户 ：同意"),
        ("回复 小明：同意", "回复 @用户：同意"),
        ("加我13812345678吧", "加我***********吧"),
        ("vx13812345678", "vx***********"),
        ("+86 138-1234-5678", "***********"),
        ("打010-12345678", "打***********"),
        ("好\x00看\ud83d", "好看"),
    ],
)
def test_identities_and_unstorable_characters_go(written, stored):
    assert mask_text(written) == stored


@pytest.mark.parametrize(
    "text",
    [
        "me@example.com",
        "me＠example.com",
        "@_@ 晕",
        "＠＿＠ 晕",
        "回复 一下吧，作者：你好",
        "16666666666",
        "订单2138123456789",
        "https://example.com/13812345678",
        "=1+1 <script> [doge]",
        "  留 白  ",
    ],
)
def test_everything_else_stays(text):
    assert mask_text(text) == text


@pytest.mark.parametrize("sign", "@＠")
def test_a_name_that_the_site_gives_ends_a_mention(sign):
    assert mask_text(f"{sign}小明快来看", ["小明"]) == "@用户快来看"


@given(st.text(st.characters(exclude_characters="@＠\x00", exclude_categories=["Nd", "Cs"])))
def test_text_with_no_mention_and_no_number_is_untouched(text):
    assert mask_text(text) == text


def test_author_keys_belong_to_one_home_and_one_platform(tmp_path):
    ours, theirs = (Settings(home=tmp_path / name) for name in "ab")
    key = Pseudonyms(ours).author_key("bilibili", "42")

    assert Pseudonyms(ours).author_key("bilibili", "42") == key
    assert Pseudonyms(ours).author_key("douyin", "42") != key
    assert Pseudonyms(theirs).author_key("bilibili", "42") != key
