import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.distill.classifiers import foreign


@pytest.mark.parametrize(
    "sentence",
    [
        "I want to keep each handler as small as possible.",
        "one table per migration, prefer not using raw queries",
        "move src/billing/zxqv_ledger.py under pkg/zxqv/ledgerkit next time",
        "use pnpm",
    ],
)
def test_terse_english_is_not_taken_for_another_language(models, sentence):
    assert not foreign.is_foreign(models, sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "jangan pernah menghapus cabang tanpa bertanya dulu",
        "älä koskaan poista haaraa kysymättä",
        "テストは必ず書くこと",
    ],
)
def test_a_language_is_told_from_english_even_without_a_hint_of_it(models, sentence):
    assert foreign.is_foreign(models, sentence)


@pytest.mark.parametrize(
    ("rule", "task"),
    [
        ("Schreib Fehlermeldungen künftig grundsätzlich auf Englisch.", "Schau dir bitte den Fehler im Warenkorb an."),
        ("Pamiętaj, żeby zawsze opisywać zmiany w changelogu.", "Sprawdź, dlaczego koszyk się nie ładuje."),
        ("以后每次提交都必须附上测试。", "帮我看一下购物车为什么报错。"),
    ],
)
def test_a_rule_is_spotted_and_a_task_is_not(rule, task):
    text = f"{task} {rule}"
    spans = [(0, len(task)), (len(task) + 1, len(text))]
    assert [text[slice(*find.passage)] for find in foreign.spot(text, spans)] == [rule]


@given(st.text(st.characters(), max_size=300))
def test_any_sentence_gives_a_vector_of_length_one(sentence):
    assert np.linalg.norm(foreign.runs_of_letters(f"{sentence}.")) == pytest.approx(1, abs=1e-4)
