"""Makes the same mutants of a file as `cosmic-ray init`, with the operators that are installed."""

from __future__ import annotations

import copy
import difflib
import json
import random
import re
import tokenize
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import Any

from cosmic_ray.ast import ast_nodes, get_ast  # type: ignore[import-not-found]
from cosmic_ray.ast.ast_query import ASTQuery  # type: ignore[import-not-found]
from cosmic_ray.mutating import mutate_code  # type: ignore[import-not-found]
from cosmic_ray.plugins import get_operator, operator_names  # type: ignore[import-not-found]

# cosmic-ray's operators and syntax trees have no types.
Operator = Any
Node = Any
Arguments = dict[str, Any]

PRAGMA = re.compile("#.*pragma:.*no mutate")
# The random generator and the filters for warnings are shared by all threads.
GLOBAL_STATE = Lock()


class Module:
    """One source file."""

    def __init__(self, path: str) -> None:
        self.path = path
        with tokenize.open(path) as file:
            self.text = file.read()
            self.encoding = file.encoding
        self.lines = self.text.split("\n")
        self.nodes: list[Node] = list(ast_nodes(get_ast(self.text)))
        # Where each node starts in the text, with the white space and the comments before it.
        self.offsets: dict[int, int] = {}
        offset = 0
        for node in self.nodes:
            self.offsets[id(node)] = offset
            if not hasattr(node, "children"):
                offset += len(node.get_code())

    @cached_property
    def is_valid(self) -> bool:
        return compiles(self.text)

    def mutants(self, configured: dict[str, list[Arguments]]) -> list[Mutant]:
        """Returns the mutants in source order. `configured` has the arguments for operators."""
        found = []
        for operator_name, arguments, operator in operators(configured):
            occurrence = 0
            for node in self.nodes:
                for index, (start, end) in enumerate(operator.mutation_positions(node)):
                    found.append(Mutant(self, operator_name, arguments, operator, occurrence, node, index, start, end))
                    occurrence += 1
        return sorted(found, key=lambda mutant: mutant.start)


@dataclass
class Mutant:
    module: Module
    operator_name: str
    arguments: Arguments
    operator: Operator
    # The mutant's place among all that its operator makes of the file.
    occurrence: int
    node: Node
    # The mutant's place among those that its operator makes of the node.
    index: int
    start: tuple[int, int]
    end: tuple[int, int]

    @property
    def name(self) -> str:
        """The name is unique in the file, and is the same in every run on the same text."""
        return f"{self.operator_name} {self.occurrence} {json.dumps(self.arguments, sort_keys=True)}"

    @property
    def definition_name(self) -> str | None:
        name: str | None = ASTQuery(self.node).get_definition_name()
        return name

    def is_excluded(self, excluded_operators: list[str]) -> bool:
        """Applies the rules of `cr-filter-operators` and `cr-filter-pragma`, and one for types."""
        line, column = self.end
        last_line = line - 1 if column == 0 else line
        return (
            any(re.match(pattern, self.operator_name) for pattern in excluded_operators)
            or PRAGMA.search(self.module.lines[last_line - 1]) is not None
            or is_union_of_types(self.node)
        )

    def is_viable(self) -> bool:
        """A file that does not compile even unmutated may be for a newer Python than this one."""
        return compiles(self.text()) or not self.module.is_valid

    def text(self) -> str:
        """Returns the whole file with the mutation."""
        source = self.module.text
        with GLOBAL_STATE:
            # Some operators insert a random number, which must be the same in listing and trial.
            random.seed(self.name)
            if not self.operator_name.startswith("core/"):
                return str(mutate_code(source, self.operator, self.occurrence) or source)
            # `mutate_code` parses the file again, which is too slow for a listing. The built-in
            # operators change only their own node, so a copy of that node is enough.
            parent = self.node.parent
            mutated = self.operator.mutate(copy.deepcopy(self.node, {id(parent): parent}), self.index)
        start = self.module.offsets[id(self.node)]
        end = start + len(self.node.get_code())
        return source[:start] + ("" if mutated is None else str(mutated.get_code())) + source[end:]

    def encoded(self) -> bytes:
        return self.text().encode(self.module.encoding)

    def diff(self) -> str:
        """Returns the same hunks as cosmic-ray's dump, because the mutant's id depends on them."""
        rows = difflib.unified_diff(self.module.lines, self.text().split("\n"), lineterm="")
        return "\n".join(["--- mutation diff ---", *rows])


def operators(configured: dict[str, list[Arguments]]) -> Iterator[tuple[str, Arguments, Operator]]:
    """An operator that takes arguments is used once for each set of them that is configured."""
    for name in operator_names():
        operator_class = get_operator(name)
        argument_sets = configured.get(name, []) if operator_class.arguments() else [{}]
        for arguments in argument_sets:
            yield name, arguments, operator_class(**arguments)


def is_union_of_types(node: Node) -> bool:
    """Whether the node is the `|` of an annotation such as `int | None`.

    No test decides the outcome of its mutants. They all survive if Python does not evaluate the
    annotation, and otherwise they all fail on import.
    """
    if node.type != "operator" or node.value != "|":
        return False
    while node.parent is not None:
        before = node.get_previous_sibling()
        if before == "->" or (before == ":" and node.parent.type in ("tfpdef", "annassign")):
            return True
        # The arguments of a call are values, as in `Annotated[int, Field(flags=A | B)]`.
        if before == "(" and node.parent.type == "trailer":
            return False
        node = node.parent
    return False


def compiles(text: str) -> bool:
    with GLOBAL_STATE, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            compile(text, "<mutant>", "exec", dont_inherit=True)
        except SyntaxError:
            return False
    return True
