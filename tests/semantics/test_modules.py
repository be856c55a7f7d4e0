import pytest
from support.front_end import resolved, written

from alloy_kernel.diagnostics import AlloyError, Source
from alloy_kernel.semantics.resolve import opened_sources, resolve_paragraphs, resolve_source
from alloy_kernel.syntax.model_files import read_source
from alloy_kernel.syntax.parser import parse_module


@pytest.fixture
def load(tmp_path):
    """Writes the files, and loads the first."""

    def write_and_load(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return resolve_source(read_source(tmp_path / next(iter(files))))

    return write_and_load


def names(module):
    return [sig.name for sig in module.sigs]


def test_each_choice_of_arguments_is_one_instance(load):
    module = load(
        {
            "main.als": "open box[A] as a  open box[B] as b  open box[A] as again  sig A, B {}"
            "fact { a/Box = again/Box  some b/Box.item & B }",
            "box.als": "module box[exactly T]  sig Box { item: T }",
        }
    )
    assert names(module) == ["A", "B", "a/Box", "b/Box"]
    assert [sig.name for sig in module.exact_sigs] == ["A", "B"]
    assert "(= a/Box a/Box)" in written(module.facts[0].body)
    assert "b/Box.item" in written(module.facts[0].body)


def test_an_argument_may_come_from_a_later_open(load):
    module = load({"main.als": "open util/ordering[Day]  open days", "days.als": "sig Day {}"})
    assert [sig.name for sig in module.exact_sigs] == ["days/Day"]


def test_a_module_opened_twice_over_is_shared(load):
    files = {"main.als": "open left  open right", "left.als": "open base", "right.als": "open base"}
    assert names(load(files | {"base.als": "sig A {}"})) == ["left/base/A"]


def test_a_module_s_name_says_where_the_root_folder_is(load):
    module = load(
        {
            "shop/model/main.als": "module shop/model/main  open shop/items  open common/money",
            "shop/items.md": "Items:\n```alloy\nsig Item {}\n```\n",
            "common/money.als": "sig Coin {}",
        }
    )
    assert names(module) == ["items/Item", "money/Coin"]
    assert [source.name for source in opened_sources(module)] == ["items.md", "money.als"]


def test_a_changed_file_is_read_again(load):
    assert names(load({"main.als": "open part", "part.als": "sig A {}"})) == ["part/A"]
    assert names(load({"main.als": "open part", "part.als": "sig B {}"})) == ["part/B"]


def test_a_local_copy_of_util_integer_is_not_a_second_one(load):
    files = {"main.als": "open util/integer  fact { plus[1, 1] = 2 }"}
    module = load(files | {"util/integer.als": "fun plus[a, b: Int]: Int { a }"})
    assert written(module.facts[0].body) == "(= integer/plus[1, 1] 2)"


@pytest.mark.parametrize(
    "name", ["Hidden", "part/Hidden", "secret", "helper", "Deep", "part/deep/Deep"]
)
def test_what_is_private_cannot_be_named(load, name):
    part = "private open deep  private sig Hidden {}  sig A { private secret: A }"
    files = {"part.als": part + "private fun helper: A { A }", "deep.als": "sig Deep {}"}
    with pytest.raises(AlloyError, match="is not declared"):
        load({"main.als": f"open part  fact {{ some {name} }}"} | files)


def test_this_picks_the_module_s_own_name(load):
    files = {"part.als": "sig A {}"}
    module = load({"main.als": "open part  sig A {}  fact { this/A != part/A }"} | files)
    assert written(module.facts[0].body) == "(not (= A part/A))"
    with pytest.raises(AlloyError, match="`A` is ambiguous"):
        load({"main.als": "open part  sig A {}  fact { some A }"} | files)


def test_a_cycle_of_opens_is_refused(load):
    with pytest.raises(AlloyError, match=r"part.als, line 2.*opens itself"):
        load({"main.als": "open part", "part.als": "\nopen main"})


def test_an_error_in_an_opened_file_is_placed_there(load):
    with pytest.raises(AlloyError, match=r"^part.als, line 1"):
        load({"main.als": "open part  fact { some A }", "part.als": "sig A {"})


def test_modules_that_multiply_are_refused(load):
    level = "module m{0}[T]  sig A, B {{}}  open m{1}[A] as a  open m{1}[B] as b"
    files = {f"m{i}.als": level.format(i, i + 1) for i in range(12)}
    with pytest.raises(AlloyError, match="limit of 1,000 modules"):
        load(files | {"m12.als": "module m12[T]"})


def test_the_root_s_parameters_are_signatures():
    module = resolved("module m[exactly T, U]")
    assert (names(module), module.exact_sigs) == (["T", "U"], module.sigs[:1])


def test_an_enumeration_is_ordered():
    module = resolved("enum Size { S, M }  fact { first = S }")
    assert [child.name for child in module.sigs[0].children] == ["S", "M"]
    assert written(module.facts[0].body) == "(= ordering/first[] S)"


def test_a_module_line_in_one_cell_places_the_opens_of_another(tmp_path):
    (tmp_path / "items.als").write_text("sig Item {}")
    header = parse_module(Source("cell 1", "module shop/main")).header
    paragraphs = parse_module(Source("cell 2", "open shop/items")).paragraphs
    assert names(resolve_paragraphs(paragraphs, tmp_path, header)) == ["items/Item"]


def test_cells_make_one_module_in_any_order_and_again(tmp_path):
    cells = ["fact { some A.f' + A.after }", "sig A { f', after: A }", "open util/ordering[A]"]
    paragraphs = [p for text in cells for p in parse_module(Source("cell", text)).paragraphs]
    for order in (paragraphs, paragraphs[::-1], paragraphs + paragraphs[-1:]):
        fact = resolve_paragraphs(order, tmp_path).facts[0]
        assert written(fact.body) == "(some (+ (. A A.f') (. A A.after)))"
