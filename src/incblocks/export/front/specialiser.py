"""Makes a function of each kernel for each set of records, arrays and constant integers that it is called with."""

import ast
import inspect
from typing import Any

from incblocks.export.front import folding
from incblocks.export.front.folding import NotPortableError
from incblocks.export.front.statements import Statements
from incblocks.export.front.storage import Storage
from incblocks.export.front.syntax import assigned_in, definition_of
from incblocks.export.front.tree import (
    Expr,
    Function,
    Local,
    Statement,
    Type,
    ends_in_return,
    note_effects,
    statements_in,
)
from incblocks.kernels.runtime import marks
from incblocks.kernels.runtime.marks import Kernel


class Specialiser:
    """One pass over the kernels, under the storage's present assumptions."""

    def __init__(self, storage: Storage, has_conditional: bool) -> None:
        self.storage = storage
        self.has_conditional = has_conditional
        self._functions: dict[Any, Function] = {}
        self._under_way: set[Any] = set()

    def call(self, kernel: Kernel, arguments: list[Any]) -> tuple[Function, tuple[Expr, ...]]:
        """The function to call, and the arguments that are left to pass to it."""
        if kernel in marks.IMPLEMENTATIONS or kernel in marks.WRITERS:
            kernel = marks.implementation(kernel, arguments[0].layout)
        objects = (kernel, *(id(argument) for argument in arguments if not isinstance(argument, Expr)))
        key = (objects, *(a.type if _is_passed(a) else a for a in arguments if isinstance(a, Expr)))
        if objects in self._under_way:
            raise NotPortableError(f"{kernel.__name__} is called recursively")
        if key not in self._functions:
            self._under_way.add(objects)
            self._functions[key] = _Translation(self, kernel).function(arguments)
            self._under_way.remove(objects)
        return self._functions[key], tuple(filter(_is_passed, arguments))


def _is_passed(argument: Any) -> bool:
    return isinstance(argument, Expr) and (argument.type is Type.FLOAT or not argument.is_const)


class _Translation(Statements):
    """One kernel, on one set of arguments."""

    def __init__(self, specialiser: Specialiser, kernel: Kernel) -> None:
        super().__init__(kernel, specialiser.storage, specialiser.has_conditional)
        self.specialiser = specialiser

    def function(self, arguments: list[Any]) -> Function:
        definition = definition_of(self.kernel)
        names = [parameter.arg for parameter in definition.args.args]
        if len(names) != len(arguments):
            raise NotPortableError(f"{definition.name} takes {len(names)} arguments, not {len(arguments)}")
        comment = (inspect.getdoc(self.kernel) or "").partition("\n\n")[0]
        function = Function(self.kernel.__name__, comment, self.storage.qualifier(arguments))
        for name, argument in zip(names, arguments, strict=True):
            if _is_passed(argument):
                parameter = Local(name, argument.type)
                function.parameters.append(parameter)
                argument = folding.read_local(parameter)
            if name in assigned_in(definition):
                self.bind(name, argument)
            else:
                self.known[name] = argument
        self.statements(definition.body)
        function.body = self.block
        self._settle_result(function, definition)
        note_effects(function)
        return function

    def _settle_result(self, function: Function, definition: ast.FunctionDef) -> None:
        returns = [statement for statement in statements_in(function.body) if statement.op == "return"]
        results = [statement.exprs[0] for statement in returns if statement.exprs]
        if not results:
            return
        always_gives_one = len(results) == len(returns) and ends_in_return(function.body)
        if not always_gives_one or len({result.type for result in results}) > 1:
            raise self.error(definition, "every path must return a value, of one type")
        if results[0].is_const and len(set(results)) == 1:
            function.constant_result = results[0]
            for statement in returns:
                statement.exprs = []
        else:
            function.returns = results[0].type

    def call_kernel(self, kernel: Kernel, arguments: list[Any]) -> Expr | None:
        function, passed = self.specialiser.call(kernel, arguments)
        call = Expr("call", function.returns or Type.BOOL, passed, function)
        # A function that takes nothing, and is one return or one assignment, is written in place.
        ops = [] if passed else [statement.op for statement in function.body if statement.exprs]
        if function.returns and function.writes_state:
            return self.held(call, "outcome")
        if function.returns:
            return function.body[0].exprs[0] if ops == ["return"] else call
        if ops == ["assign"]:
            self.block.append(Statement("assign", function.body[0].exprs))
        elif function.writes_state:
            self.block.append(Statement("do", [call]))
        return function.constant_result
