"""Opening modules: finding their files, naming them, and giving them their arguments."""

import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from alloy_kernel.diagnostics import BUILT_IN, AlloyError, Diagnostic, Source, Span
from alloy_kernel.semantics.library import is_in_library, library_module, library_names
from alloy_kernel.semantics.namespaces import Namespace, Opened
from alloy_kernel.semantics.signatures import Signatures
from alloy_kernel.semantics.typecheck.context import LimitExceeded
from alloy_kernel.semantics.typecheck.unknown_names import find_sig
from alloy_kernel.semantics.typecheck.wording import counted
from alloy_kernel.semantics.typed import NONE, Sig
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.model_files import read_source
from alloy_kernel.syntax.parser import parse_leniently

MAX_MODULES = 1000


class _Request(NamedTuple):
    opener: Namespace
    alias: str
    paragraph: tree.Open
    files_above: tuple[str, ...]  # the chain of files that led here, to detect a cycle of opens


class Opener:
    """Opens breadth first, so that a module which is opened twice gets its shortest name."""

    def __init__(self, signatures: Signatures) -> None:
        self.exact: list[tuple[Sig, Span]] = []
        self._signatures = signatures
        self._instances: dict[tuple[str, tuple[Sig, ...]], Namespace] = {}
        self._files: dict[tuple[Path, str, str], tree.File] = {}

    def open_all(self, root: Namespace, path: Path | None) -> None:
        program = root.program
        self._signatures.declare(root)
        for name, exact in root.header.parameters if root.header else ():
            with program:
                sig = self._signatures.declare_parameter(root, name)
                self.exact += [(sig, name.span)] * exact
        waiting = list(_requests(root, (os.path.realpath(path),) if path else ()))
        while waiting:
            for namespace in program.namespaces:
                namespace.forget_nameable()
            # An argument may be a signature of a module that is still to be opened.
            is_ready = [_has_arguments(request) for request in waiting]
            is_ready = is_ready if any(is_ready) else [True] * len(waiting)
            batch = list(zip(waiting, is_ready, strict=True))
            waiting = [request for request, ready in batch if not ready]
            waiting += self._open_batch([request for request, ready in batch if ready])
        for namespace in program.namespaces:
            namespace.forget_nameable()

    def _open_batch(self, requests: list[_Request]) -> list[_Request]:
        """Gives the requests of the modules that it has opened."""
        program, opened = self._signatures.program, []
        for request in requests:
            with program:
                opened.append(self._open(request))
        # Set last: it silences unknown names, and the rest of the batch must report its own.
        program.lacks_a_module |= len(opened) < len(requests)
        return [request for following in opened for request in following]

    def _open(self, request: _Request) -> list[_Request]:
        opener, alias, paragraph, files_above = request
        file = self._file(opener, paragraph.path)
        assert file.source.path
        identity = os.path.realpath(file.source.path)
        if identity in files_above:
            message = (
                f"The module `{paragraph.path.text}` opens itself, directly or through others."
            )
            raise AlloyError.at("open", paragraph.span, message)
        parameters = file.header.parameters if file.header else ()
        arguments = _arguments(opener, paragraph, len(parameters))
        following: list[_Request] = []
        namespace = self._instances.get((identity, arguments))
        if namespace is None:
            namespace = self._instances[identity, arguments] = _instance(request, file)
            for (name, exact), sig in zip(parameters, arguments, strict=True):
                namespace.parameters[name.text] = sig
                self.exact += [(sig, paragraph.span)] * exact
            self._signatures.declare(namespace)
            following += _requests(namespace, (*files_above, identity))
        opener.opened[alias] = Opened(namespace, paragraph.is_private)
        return following

    def _file(self, opener: Namespace, name: tree.Name) -> tree.File:
        """Beside the file that holds the `open`, which in a notebook may be a loaded one."""
        written_in, header = name.span.source, opener.header
        folder = written_in.path.absolute().parent if written_in.path else opener.folder
        own_name = header.name.text if header and header.span.source.path == written_in.path else ""
        key = (folder, own_name, name.text)
        if key not in self._files:
            self._files[key] = _find_file(folder, own_name, name)
        return self._files[key]


def _instance(request: _Request, file: tree.File) -> Namespace:
    opener = request.opener
    if len(opener.program.namespaces) >= MAX_MODULES:
        message = f"This model opens more than the limit of {MAX_MODULES:,} modules."
        raise LimitExceeded(AlloyError.at("too-large", request.paragraph.span, message))
    assert file.source.path
    prefix, folder = f"{opener.prefix}{request.alias}/", file.source.path.parent
    namespace = Namespace(opener.program, prefix, folder, file.header, file.paragraphs)
    namespace.source = file.source
    return namespace


def _has_arguments(request: _Request) -> bool:
    return all(request.opener.find_sigs(name.text) for name in request.paragraph.arguments)


def _arguments(opener: Namespace, paragraph: tree.Open, count: int) -> tuple[Sig, ...]:
    if len(paragraph.arguments) != count:
        name, given = paragraph.path.text, len(paragraph.arguments) or "none"
        message = f"`{name}` takes {counted(count, 'signature')}, but is given {given}."
        example = f"[{', '.join('ABCDEFGH'[:count])}]" if count else ""
        raise AlloyError.at("open", paragraph.span, message, f"Write `open {name}{example}`.")
    arguments = tuple(find_sig(opener, name) for name in paragraph.arguments)
    if NONE in arguments:
        raise AlloyError.at("open", paragraph.span, "A module cannot be opened on `none`.")
    return arguments


def _requests(namespace: Namespace, above: tuple[str, ...]) -> Iterator[_Request]:
    """An open with no alias is known by its file's name, if that is free, or else by a number."""
    numbered: dict[str, tree.Open] = {}
    for paragraph in _opens(namespace):
        path = paragraph.path.text
        is_simple = "/" not in path and not paragraph.arguments
        default = path if is_simple else f"open${len(numbered) + 1}"
        alias = paragraph.names[0].text if paragraph.names else default
        if _written(numbered.setdefault(alias, paragraph)) != _written(paragraph):
            message = f"Another module is already opened as `{alias}`."
            namespace.program.errors.append(Diagnostic("open", paragraph.span, message))
    taken = set(numbered)
    for alias, paragraph in numbered.items():
        last = paragraph.path.text.rpartition("/")[2]
        chosen = last if "$" in alias and last not in taken else alias
        taken.add(chosen)
        yield _Request(namespace, chosen, paragraph, above)


def _written(paragraph: tree.Open) -> list[str]:
    return [name.text for name in (paragraph.path, *paragraph.arguments)]


def _opens(namespace: Namespace) -> Iterator[tree.Open]:
    """Those written, and those that every module, an enumeration and `seq` bring with them."""
    if not (namespace.header and namespace.header.name.text == "util/integer"):
        yield _implicit(BUILT_IN, "util/integer", alias="integer")
    has_seq = False
    for paragraph in namespace.paragraphs:
        if isinstance(paragraph, tree.Open):
            yield paragraph
        elif isinstance(paragraph, tree.Enum):
            own = paragraph.names[0]
            yield _implicit(paragraph.span, "util/ordering", own._replace(text=f"this/{own.text}"))
        elif paragraph.uses_seq and not has_seq:
            has_seq = True
            if not (namespace.header and namespace.header.name.text == "util/sequniv"):
                yield _implicit(paragraph.span, "util/sequniv", alias="seq")


def _implicit(span: Span, path: str, *arguments: tree.Name, alias: str | None = None) -> tree.Open:
    names = (tree.Name(span, alias),) if alias else ()
    return tree.Open(span, names, tree.Name(span, path), arguments, False)


def _find_file(folder: Path, opener_name: str, name: tree.Name) -> tree.File:
    """A file is read on every load, and parsed again only if its text has changed."""
    # Every module opens util/integer, and all must mean the same one.
    if name.text == "util/integer" or is_in_library(name.span):
        return library_module(name.text)
    for stem in (_by_module_name(folder, opener_name, name.text), folder / name.text):
        for path in (Path(f"{stem}.als"), Path(f"{stem}.md")):
            if os.path.isfile(path):
                source = read_source(path)
                return _parsed(source.name, source.text, path)
    if name.text in library_names():
        return library_module(name.text)
    message = f"The module `{name.text}` cannot be found: no {name.text}.als is beside the model."
    fix = "The library has " + ", ".join(f"`{each}`" for each in library_names()) + "."
    raise AlloyError.at("open", name.span, message, fix if name.text.startswith("util") else None)


def _by_module_name(folder: Path, opener_name: str, name: str) -> Path:
    """`module a/b/c` says that its file is two folders below the root of the names it opens."""
    own, wanted = opener_name.split("/")[:-1], name.split("/")
    while own and len(wanted) > 1 and own[0] == wanted[0]:
        del own[0], wanted[0]
    return Path(os.path.normpath(folder.joinpath(*[".."] * len(own), *wanted)))


@lru_cache(maxsize=64)
def _parsed(name: str, text: str, path: Path) -> tree.File:
    return parse_leniently(Source(name, text, path))
