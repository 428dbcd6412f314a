"""_core.pyi says what the extension has, and Python can show it."""

import ast
import inspect
import pathlib
import pydoc
import types

import ferry
import pytest
from ferry import _core

STUB = ast.parse(pathlib.Path(ferry.__file__).with_name("_core.pyi").read_text())
ARRAY = next(node for node in STUB.body if getattr(node, "name", "") == "Array")


def functions(node):
    return {
        each.name: each
        for each in node.body
        if isinstance(each, ast.FunctionDef) and not each.decorator_list
    }


def parameters(function):
    found = inspect.signature(function).parameters.values()
    return [(each.name, each.kind, each.default) for each in found]


def declared_parameters(node):
    names = {}
    exec(f"from __future__ import annotations\n{ast.unparse(node)}", names)
    return parameters(names[node.name])


def public(names):
    return {name for name in names if not name.startswith("_")}


def test_the_stub_names_what_the_extension_has():
    for node, actual in ((STUB, _core), (ARRAY, ferry.Array)):
        declared = public(getattr(each, "name", "_") for each in node.body)
        assert declared == public(vars(actual)) - {"ndarray"}


@pytest.mark.parametrize("name", functions(STUB))
def test_a_function_has_the_stubs_signature(name):
    function, declared = getattr(_core, name), declared_parameters(functions(STUB)[name])
    assert parameters(function) == declared
    with pytest.raises(TypeError, match="keyword"):
        function(x=None)
    if name != "eval":
        # The message has the number that the function really takes.
        with pytest.raises(TypeError) as raised:
            function(*[None] * 99)
        assert f" {len(declared)} argument" in str(raised.value).replace(" one ", " 1 ")


@pytest.mark.parametrize("name", functions(ARRAY))
def test_a_method_has_the_stubs_signature(name):
    method = vars(ferry.Array)[name]
    actual, declared = parameters(method)[1:], declared_parameters(functions(ARRAY)[name])[1:]
    if isinstance(method, types.WrapperDescriptorType):
        # Python names an operator's parameters itself, and gives every power a modulus.
        actual = [kind for parameter, kind, _ in actual if parameter != "mod"]
        declared = [kind for _, kind, _ in declared]
    assert actual == declared


def test_help_shows_the_signatures():
    assert "add(x1, x2, /)" in pydoc.plain(pydoc.render_doc(ferry.add))
    assert "sum(x, axes, keepdims, /)" in pydoc.plain(pydoc.render_doc(_core.sum))
    assert "ddof" in pydoc.plain(pydoc.render_doc(ferry.Array.var))


def test_everything_public_has_a_docstring():
    for module in (ferry, ferry.random, ferry.cuda, ferry.native):
        for name in getattr(module, "__all__", vars(module)):
            value = getattr(module, name)
            assert name.startswith("_") or not callable(value) or value.__doc__, name
