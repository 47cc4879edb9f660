"""The program that the front end makes: functions of scalars, over one flat state."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray


class Type(enum.Enum):
    FLOAT = enum.auto()
    INT = enum.auto()
    BOOL = enum.auto()
    # A loop counter or a subscript: small and never negative, so each language may use its natural type.
    INDEX = enum.auto()


@dataclass(eq=False)
class Local:
    name: str
    type: Type


@dataclass(eq=False)
class Variable:
    """A field of the state, a constant table or a public function's array. Axes of length 1 are dropped."""

    name: str
    type: Type
    values: NDArray[Any]
    is_table: bool = False
    is_parameter: bool = False
    is_output: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def is_field(self) -> bool:
        return not (self.is_table or self.is_parameter)

    @property
    def zero(self) -> Any:
        return self.values.dtype.type(0).item()


@dataclass(frozen=True)
class Expr:
    """`op` is an operator or primitive, or: const, local, element, call, cast, neg, not, if."""

    op: str
    type: Type
    args: tuple["Expr", ...] = ()
    # The value, Local, Variable or Function, for the first four kinds.
    ref: Any = None
    # What the kernel called a constant.
    name: str = field(default="", compare=False)
    # Python holds 0.0 and -0.0 equal, and two expressions that differ only in that must not be.
    is_negative_zero: bool = False

    @property
    def is_const(self) -> bool:
        return self.op == "const"

    def walk(self) -> Iterator["Expr"]:
        yield self
        for argument in self.args:
            yield from argument.walk()


@dataclass(eq=False)
class Statement:
    """`op` and its `exprs`: assign (target, value), do (call), return (value, if any), if and while (test),
    for (counter, start, stop), declare (local, and its value, if any).

    A call that writes to the state is only ever the whole value of an assign, do, declare or return.
    """

    op: str
    exprs: list[Expr]
    body: list["Statement"] = field(default_factory=list)
    orelse: list["Statement"] = field(default_factory=list)
    # For a compound statement, the locals that are read after it, or on a later turn of it.
    carried: frozenset[Local] = frozenset()
    # For a declaration, whether the local is given a second value.
    is_mutable: bool = False


@dataclass(eq=False)
class Function:
    name: str
    comment: str = ""
    # What tells it from other functions made from the same kernel.
    qualifier: str = ""
    parameters: list[Local | Variable] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)
    returns: Type | None = None
    # What it returns, when that is always the same. It then returns nothing, and its callers use this.
    constant_result: Expr | None = None
    is_public: bool = False
    reads_state: bool = False
    writes_state: bool = False


def statements_in(body: list[Statement]) -> Iterator[Statement]:
    for statement in body:
        yield statement
        yield from statements_in(statement.body)
        yield from statements_in(statement.orelse)


def exprs_in(body: list[Statement]) -> Iterator[Expr]:
    for statement in statements_in(body):
        for expr in statement.exprs:
            yield from expr.walk()


def exprs_read_by(statement: Statement) -> Iterator[Expr]:
    """What the statement itself evaluates: a target's subscripts, but not the target."""
    has_target = statement.op in ("assign", "declare", "for")
    for expr in (*statement.exprs[0].args, *statement.exprs[1:]) if has_target else statement.exprs:
        yield from expr.walk()


def ends_in_return(body: list[Statement]) -> bool:
    if not body:
        return False
    last = body[-1]
    return last.op == "return" or (
        last.op == "if" and ends_in_return(last.body) and ends_in_return(last.orelse)
    )


def note_effects(function: Function) -> None:
    """Say whether a function touches the state. Its callees must have been noted first."""
    if function.is_public:
        # Every public function has the same form, even one that happens to do nothing.
        function.reads_state = function.writes_state = True
        return
    callees = [expr.ref for expr in exprs_in(function.body) if expr.op == "call"]
    variables = [expr.ref for expr in exprs_in(function.body) if expr.op == "element"]
    function.reads_state = any(callee.reads_state for callee in callees) or any(
        variable.is_field for variable in variables
    )
    function.writes_state = any(callee.writes_state for callee in callees) or any(
        statement.op == "assign" and statement.exprs[0].op == "element"
        for statement in statements_in(function.body)
    )
