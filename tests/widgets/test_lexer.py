from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, Operator, String, Text

from alloy_kernel.widgets.lexer import AlloyLexer


def tokens(text):
    return [pair for pair in AlloyLexer().get_tokens(text) if pair[0] is not Text.Whitespace]


def test_pygments_finds_it():
    assert isinstance(get_lexer_by_name("alloy-kernel"), AlloyLexer)


def test_each_kind_of_token():
    assert tokens('%%check\nsig Signal always some1 Map$0\' univ 12 "a\\"b" /* x\n */ -- y') == [
        (Name.Decorator, "%%check"),
        (Keyword, "sig"),
        (Name.Function, "Signal"),
        (Keyword, "always"),
        (Name, "some1"),
        (Name, "Map$0"),
        (Operator, "'"),
        (Name.Builtin, "univ"),
        (Number, "12"),
        (String, '"a\\"b"'),
        (Comment.Multiline, "/* x\n */"),
        (Comment.Single, "-- y"),
    ]
