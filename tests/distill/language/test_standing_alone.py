from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.distill.language.clauses import own_words
from memtui.distill.language.dictation import dictated
from memtui.distill.language.references import leans_on_context, with_absolute_dates, with_pronoun_resolved
from memtui.distill.language.rewording import as_dictated, as_rule

WEDNESDAY = date(2026, 3, 4)
REVIEW = "The cache is never invalidated. Keys should always be namespaced."
PIECES = [*"ab .,:?\n`-語", "remember: ", "记住：", "\n- ", "\n\n", "it ", "can you ", "got this", "next Friday", "```"]
MESSY = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


def cut(text, spans):
    return [text[slice(*span)] for span in spans]


@pytest.mark.parametrize(
    ("said", "rule"),
    [
        ("can you please avoid mocks in these tests?", "Avoid mocks in these tests."),
        ("i dont want you to touch the lockfile", "Don't touch the lockfile."),
        ("we shouldnt log tokens", "Don't log tokens."),
        ("I think we should always squash merges. keep that in mind", "Always squash merges."),
        ("lets not add new dependencies", "Don't add new dependencies."),
        ("make sure you never skip the hooks", "Never skip the hooks."),
        ("we should be careful with floats", "We should be careful with floats."),
        ("we want to keep one queue per tenant", "Keep one queue per tenant."),
        ("we don't want to log tokens", "Don't log tokens."),
        ("we want to be quick", "We want to be quick."),
        ("make sure the build is green", "Make sure the build is green."),
        ("keep `dont_retry` and cant.py as they are", "Keep `dont_retry` and cant.py as they are."),
        ("never squash merges (ticket 4101)", "Never squash merges."),
        ("SHOP-12: never squash merges", "Never squash merges."),
        ("never squash [see #88] or rebase, issue 7", "Never squash or rebase."),
        ("hash files (SHA-256) on the proxy (port 8080)", "Hash files (SHA-256) on the proxy (port 8080)."),
        ("keep it short.. no preamble...", "Keep it short. no preamble."),
        ("Tests liegen im Ordner spec", "Tests liegen im Ordner spec."),
        ("zawsze uruchamiaj testy i linter", "Zawsze uruchamiaj testy i linter."),
        ("garde toujours les fichiers dont on a besoin", "Garde toujours les fichiers dont on a besoin."),
        ("以后都用中文。", "以后都用中文。"),
    ],
)
def test_a_request_becomes_a_rule_that_asks_the_same(said, rule):
    assert as_rule(said) == rule


def test_a_dictated_name_keeps_its_spelling():
    assert as_dictated("heron is the staging host") == "heron is the staging host."
    assert as_dictated("the staging host is heron") == "The staging host is heron."


@pytest.mark.parametrize(
    ("statement", "said_before", "agent_said", "resolved"),
    [
        (
            "Never add those unless asked.",
            "",
            "Done. I added type hints to each method.",
            "Never add type hints unless asked.",
        ),
        ("Don't use them again.", "no!", "I also put emojis in the headings.", "Don't use emojis again."),
        ("Never run it yourself.", "I run `make deploy` on Fridays.", "", "Never run `make deploy` yourself."),
        ("Never do that again.", "", "I deleted the branch.", "Never do that again."),
        ("Never touch it.", "The vendor folder is special.", "I fixed the parser.", "Never touch it."),
        ("Lint the code before you push it.", "", "I pushed the branch.", "Lint the code before you push it."),
    ],
)
def test_a_pronoun_is_replaced_only_by_what_it_plainly_means(statement, said_before, agent_said, resolved):
    assert with_pronoun_resolved(statement, said_before, agent_said) == resolved


def test_a_pronoun_leans_on_context_only_if_nothing_before_it_explains_it():
    assert leans_on_context("It must stay private.")
    assert not leans_on_context("This repo is private.")
    assert not leans_on_context("Format the file before you save it.")


@pytest.mark.parametrize(
    ("statement", "dated"),
    [
        ("No merges until next Friday.", "No merges until Friday 2026-03-06."),
        ("No merges until monday.", "No merges until Monday 2026-03-09."),
        ("We moved to Vite last Wednesday.", "We moved to Vite Wednesday 2026-02-25."),
        ("The freeze ends tomorrow.", "The freeze ends 2026-03-05."),
        ("Staging is down this week.", "Staging is down this week. (Said on 2026-03-04.)"),
        ("下周之前不要发布。", "下周之前不要发布。 (Said on 2026-03-04.)"),
        ("Never deploy on Friday.", "Never deploy on Friday."),
        ("Release on the last Friday of the month.", "Release on the last Friday of the month."),
        (
            "Name reports by today's date, from `today` or date.today().",
            "Name reports by today's date, from `today` or date.today().",
        ),
    ],
)
def test_a_relative_date_becomes_absolute_and_a_recurring_one_stays(statement, dated):
    assert with_absolute_dates(statement, WEDNESDAY) == dated


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("fix it. Remember: the kiosk is Oslo. Is it up?", ["the kiosk is Oslo."]),
        ("please remember this - ports start at 7000\nnow go on", ["ports start at 7000"]),
        ("remember:\n- kiosk is Oslo\n- till is Bergen\nthanks", ["kiosk is Oslo", "till is Bergen"]),
        ("Recuerda: los informes van en docs", ["los informes van en docs"]),
        ("Merk dir: der Server heißt Otter", ["der Server heißt Otter"]),
        ("请记住，报表放在 docs", ["报表放在 docs"]),
        ("覚えておいて：本番は otter", ["本番は otter"]),
        ("기억해줘: 서버 이름은 otter", ["서버 이름은 otter"]),
        ("I don't remember: which port was it?", []),
        ("```\nremember: true\n```", []),
        ("remember:", []),
    ],
)
def test_what_follows_remember_is_dictated(text, found):
    assert cut(text, dictated(text)) == found


@pytest.mark.parametrize("own", ["the reviewer left this", "here's the feedback from Lena:", "is this right?"])
def test_a_review_that_is_passed_on_is_not_the_users_words(own):
    for text in (f"{own}\n\n{REVIEW}", f"{REVIEW}\n\n{own}"):
        assert cut(text, own_words(text)) == [own]


def test_a_second_paragraph_of_the_users_own_is_kept():
    text = "the build is red again\n\nalways run the linter first"
    assert cut(text, own_words(text)) == text.split("\n\n")


@given(MESSY)
def test_any_message_gives_ordered_spans_of_its_own_text_and_a_rule(text):
    for spans in (own_words(text), dictated(text)):
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(edges)
        assert all(piece.strip() and "\n" not in piece for piece in cut(text, spans))
    assert with_absolute_dates(with_pronoun_resolved(as_rule(text), text, text), WEDNESDAY)
