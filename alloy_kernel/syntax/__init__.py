"""Source text (Alloy, or Markdown that holds it) in; the syntax trees of `tree.py` out.

Read `parser.py` first: it runs `lexer.py` and the LALR automaton for `alloy.lark`.
"""
