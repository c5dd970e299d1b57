"""The docstrings under a class's attributes, which Python does not keep."""

import ast
import inspect
import itertools
import textwrap


def attribute_docstrings(kind: type) -> dict[str, str]:
    """By attribute, read from the source of this class alone. One made at run time has none."""
    try:
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(kind))).body
    except (OSError, TypeError):
        return {}
    assert isinstance(definition, ast.ClassDef)
    docstrings = {}
    for statements in itertools.pairwise(definition.body):
        match statements:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                docstrings[name] = inspect.cleandoc(text)
    return docstrings
