import pytest

from alloy_kernel.syntax import lalr_tables


@pytest.fixture
def cache(tmp_path, monkeypatch):
    folder = tmp_path / "cache"
    monkeypatch.setattr(lalr_tables, "user_cache_path", lambda *names, **options: folder)
    return folder


def test_tables_are_made_once_and_again_if_damaged(cache, monkeypatch):
    made = lalr_tables.load_tables()
    (file,) = cache.iterdir()
    calls = []
    monkeypatch.setattr(lalr_tables, "make_tables", lambda grammar: calls.append(grammar) or made)
    assert (lalr_tables.load_tables().actions, calls) == (made.actions, [])
    file.write_text("[{")
    assert lalr_tables.load_tables().actions == made.actions
    assert len(calls) == 1


def test_a_cache_that_cannot_be_written_does_no_harm(cache):
    cache.write_text("a file, where the folder should be")
    assert set(lalr_tables.load_tables().start) == {"file", "formulas"}
