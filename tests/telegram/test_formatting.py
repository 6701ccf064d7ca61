"""Formatting loses no words and breaks none of Telegram's rules."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoshi.channels.telegram.formatting import split, styled
from hoshi.core.posts import Post
from tests.standins.telegram_rules import check_text

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
MARKUP = st.sampled_from(
    [
        *("**", "*", "_", "`", "```", "~~", "||", "$", "# ", "> ", "- ", "1. ", "\n", "\n\n", " ", "\\"),
        *("<b>", "[", "]", "[a](https://example.org)", "[b]()", "![](tg://emoji?id=1)", "|a|b|\n|-|-|\n"),
        *("🐕", "👨‍👩‍👧", "ñ", "word", "\ud83d", "🐕" * 2100, "long " * 900, "**x** " * 120),
    ]
)
WORDS = st.lists(MARKUP | st.text(max_size=5), max_size=12).map("".join)


def squeezed(text):
    return "".join(text.replace("\ud83d", "\ufffd").split())


@seeded
@given(WORDS, WORDS, WORDS)
def test_every_part_is_one_that_telegram_accepts(title, markdown, text):
    whole = styled(Post(text, title, markdown))
    parts = split(whole)
    for part in parts:
        assert part.text.strip()
        check_text(part.text, [entity.to_dict() for entity in part.entities], 4096)
    assert squeezed("".join(part.text for part in parts)) == squeezed(whole.text)
    assert parts or not (title + markdown + text).strip()


@seeded
@given(WORDS, WORDS)
def test_title_and_text_are_never_markup(title, text):
    post = Post(text, title)
    assert styled(post).text == post.plain.replace("\ud83d", "\ufffd")
    assert [entity.type for entity in styled(post).entities] == ["bold"] * bool(title)


@pytest.mark.parametrize(
    "words",
    [
        "Dear <name>, hello",
        "<div>\nhello\n</div>",
        "2*3*4 = 24",
        "See\n\n[1]: notes",
        "$5 or $10, ~5 to ~10 min",
    ],
)
def test_words_that_only_look_like_markup_are_kept(words):
    assert styled(Post(markdown=words)).text == words
    assert styled(Post(markdown=f"```\n{words}\n```")).text == words


def test_a_link_leads_only_to_the_web():
    post = Post(markdown="[a](tg://user?id=1) [b](notes.txt) [c](https://example.org/2*3)")
    assert [entity.url for entity in styled(post).entities] == ["https://example.org/2*3"]


def test_a_long_paragraph_is_cut_between_words_and_keeps_its_style():
    first, second = split(styled(Post(title="Plan", markdown=f"*{'seven77 ' * 600}end*")))
    assert set(first.text.split()) == {"Plan", "seven77"}
    assert [(e.type, e.offset, e.length) for e in second.entities] == [("italic", 0, len(second.text))]
