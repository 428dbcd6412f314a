#!/usr/bin/env python3
"""Brings C++ up to date with the C headers. It needs clang-format, except to check.

Usage: ci/cpp.py [--check] [FOLDER], where FOLDER stands for include/ferry

It writes cpp/generated.hpp, with every function and struct that the other files of cpp/ do not
define, and puts FY_OR_ZERO on the fields in the C headers that an initialiser may leave out.
"""

import argparse
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

# How long a list must be, where no count comes before it, in terms of the C++ parameters. The key
# is FUNCTION.PARAMETER or STRUCT.FIELD. An empty list goes to C as NULL.
LENGTHS = {
    "csr_from_diagonals.offsets": "diagonals.size()",
    "distance_options.spacing": "axes",
    "footprint.heights": "detail::product(footprint.shape)",
    "footprint.members": "detail::product(footprint.shape)",
    "histogram.range": "2",
    "label_options.structure": "axes == 1 ? 3 : axes == 2 ? 9 : 27",
    "parallel_split_options.shares": "devices.size()",
    "separable_filter.weights": "detail::total(sizes)",
    "warp_affine.matrix": "lengths.size() * (lengths.size() + 1)",
}

# Default arguments, by a pattern for "FUNCTION: PARAMETER". They reach back from the last one.
DEFAULTS = {
    r".* (options|range)": "{}",
    r".* bool (keepdims|descending|include_initial|invert|upper|complete)": "false",
    r".* bool (endpoint|largest)": "true",
    r".* (double correction|int64_t offset|int64_t diagonal)|(concat|stack): int axis": "0",
    r"(.*sort|.*partition|.*softmax|.*fft|.*filt|lfilter|top_k|vecdot|cross|diff): int axis": "-1",
    r"(slice|arange.*): \w+ step|diff: int64_t n": "1",
    r"vector_norm: double order": "2",
    r"(?!permute|expand|roll|gather|scatter)\w+: fy_dims axes": "fy_all_axes()",
    r".*fftn: fy_dims lengths": "{}",
    r".*fft: int64_t n": "FY_FFT_WHOLE",
    r".* fy_fft_norm norm": "FY_FFT_BACKWARD",
    r".* fy_index_mode mode": "FY_INDEX_CHECK",
    r".* fy_pad_mode mode": "FY_PAD_ZEROS",
    r".* fy_grid_order order": "FY_GRID_XY",
    r".* fy_matrix_norm_kind kind": "FY_NORM_FROBENIUS",
}

# What tells a failure from a result, by the type returned and then by the function.
CHECKS = {
    "fy_status": "check",
    "fy_dims": "detail::valid",
    "fy_dtype": "detail::not_zero",
    "fy_device *": "",
    **dict.fromkeys(["int", "int64_t", "double", "fy_overlap"], "detail::not_negative"),
    **dict.fromkeys(["device_count", "tuning_count"], "detail::not_zero"),
    **dict.fromkeys(["all_axes", "error_code", "error_errno", "error_set", "known_operation"], ""),
}

KEYWORDS = {"bool", "int", "float"}
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
STRUCT = re.compile(r"typedef struct fy_(\w+) \{(.*?)\}", re.DOTALL)
FUNCTION = re.compile(r"^FY_API ([^(;]*?)\s*\bfy_(\w+)\((.*?)\);", re.DOTALL | re.MULTILINE)
DEFINITION = re.compile(r"^(?:inline|template|struct|class)\s.*?(\w+)(?:\(| \{)", re.MULTILINE)
PRIVATE = re.compile(r"namespace (\S*detail) \{.*?// namespace \1", re.DOTALL)
LIST = re.compile(r"const ((?!char|void)\w+) \*|(\w+ \*)const \*")


class Variable(NamedTuple):
    type: str
    name: str


class Function(NamedTuple):
    result: str
    name: str
    parameters: list[Variable]


class Input(NamedTuple):
    """A C++ type, and the expression that gives C a value of it."""

    type: str
    expression: str


@dataclass
class Wrapper:
    """The parts of one C++ function."""

    parameters: list[tuple[str, Variable]] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    outputs: list[tuple[str, str, str]] = field(default_factory=list)  # type, name and value


def camel(name: str) -> str:
    return name.title().replace("_", "")


def bare(c_type: str) -> str:
    """`tensor` for `const fy_tensor *`."""
    return c_type.removeprefix("const ").removeprefix("fy_").rstrip(" *")


def variables(text: str, separator: str) -> list[Variable]:
    """An array or a function keeps its whole declaration as its type."""
    found = []
    for part in COMMENT.sub("", text).replace(" FY_OR_ZERO", "").split(separator):
        part = " ".join(part.split())
        if plain := re.fullmatch(r"(.*[ *])(\w+)", part):
            found.append(Variable(plain[1].strip(), plain[2]))
        elif other := re.search(r"(\w+)[\[)]", part):
            found.append(Variable(part, other[1]))
    return found


def is_mirrored(fields: list[Variable]) -> bool:
    """Whether a struct has fields that may be left out, and a counterpart in C++."""
    return fields[0].name == "size" or any(each.type == "fy_dims" for each in fields)


def with_zeros(header: str) -> str:
    def mark(struct: re.Match[str]) -> str:
        if not is_mirrored(variables(struct[2], ";")):
            return struct[0]
        first, rest = struct[0].split(";", 1)
        ends = re.compile(rf"({COMMENT.pattern})|(?<! FY_OR_ZERO);", re.DOTALL)
        marked = f"{first};" + ends.sub(lambda end: end[1] or " FY_OR_ZERO;", rest)
        return re.sub(r"(?m)^( +)(\S.*;) +(/\*.*\*/)$", fit, marked)

    def fit(line: re.Match[str]) -> str:
        """A comment that no longer fits beside its field goes above it."""
        indent, code, comment = line.groups()
        is_long = len(f"{indent}{code} {comment}") > 100
        return f"{indent}{comment}\n{indent}{code}" if is_long else line[0]

    return STRUCT.sub(mark, header)


class Generator:
    def __init__(self, headers: dict[str, str], by_hand: str) -> None:
        texts = {name: COMMENT.sub("", text) for name, text in headers.items()}
        self.functions = {
            header: [
                Function(" ".join(result.split()), name, variables(parameters, ","))
                for result, name, parameters in FUNCTION.findall(text)
            ]
            for header, text in texts.items()
        }
        self.every = [function for group in self.functions.values() for function in group]
        whole = "".join(texts.values())
        structs = {name: variables(body, ";") for name, body in STRUCT.findall(whole)}
        self.structs = {name: fields for name, fields in structs.items() if is_mirrored(fields)}
        self.kinds = set(re.findall(r"typedef struct fy_(\w+) fy_\w+;", whole)) - {"device"}
        self.by_hand = by_hand
        self.defined = set(DEFINITION.findall(PRIVATE.sub("", by_hand)))
        self.notes: list[str] = []

    def is_freeing(self, function: Function) -> bool:
        kinds = [bare(each.type) in self.kinds for each in function.parameters]
        return function.result == "void" and kinds == [True]

    def handle(self, kind: str) -> str:
        frees = [f for f in self.every if self.is_freeing(f) and bare(f.parameters[0].type) == kind]
        if len(frees) != 1:
            sys.exit(f"fy_{kind} needs exactly one function that takes it alone and returns void")
        retain = "".join(f", fy_{f.name}" for f in self.every if f.name == f"{kind}_retain")
        return f"using {camel(kind)} = Handle<fy_{kind}, fy_{frees[0].name}{retain}>;\n"

    def owner(self, c_type: str) -> str | None:
        """The class that stands for a pointer to a handle."""
        is_handle = c_type.count("*") == 1 and bare(c_type) in {*self.kinds, "device"}
        return camel(bare(c_type)) if is_handle else None

    def list_of(self, c_type: str, value: str) -> Input | None:
        found = LIST.fullmatch(c_type)
        if not found or self.owner(c_type) or bare(c_type) in self.structs:
            return None
        if found[2]:
            return Input(f"std::vector<{self.owner(found[2])}>", f"detail::handles({value}).data()")
        holder = "Flags" if found[1] == "bool" else f"std::vector<{found[1]}>"
        return Input(holder, f"detail::data_or_null({value})")

    def as_it_is(self, owner: str, variable: Variable, value: str) -> Input:
        if re.search(r"\(|\[|\*|_function$", variable.type) and not re.search(
            r"void \*$|struct DL", variable.type
        ):
            self.notes.append(f"{owner}.{variable.name} stays a C `{variable.type}`")
        return Input(variable.type, value)

    # ---- Structs ----

    def member(self, struct: str, member: Variable) -> Input:
        value = f"from.{member.name}"
        if f"{struct}.{member.name}" in LENGTHS and (listed := self.list_of(member.type, value)):
            return listed
        if array := re.fullmatch(r"(\w+) \w+\[(\w+)\]", member.type):
            return Input(f"std::array<{array[1]}, {array[2]}>", value)
        return {
            "fy_optional": Input("std::optional<Tensor>", f"detail::given({value})"),
            "fy_dims": Input("Dims", value),
            "const char *": Input("std::string", f"detail::text_or_null({value})"),
        }.get(member.type) or self.as_it_is(struct, member, value)

    def struct(self, name: str) -> str:
        fields = [each for each in self.structs[name] if each.name != "size"]
        if camel(name) in self.defined:
            missing = [
                each.name for each in fields if not re.search(rf"\bc\.{each.name}\b", self.by_hand)
            ]
            if missing:
                sys.exit(f"{camel(name)} is written by hand, and lacks {', '.join(missing)}")
            return ""
        members = {each.name: self.member(name, each) for each in fields}
        text = f"struct {camel(name)} {{\n"
        text += "".join(f"{member.type} {key}{{}};\n" for key, member in members.items()) + "};\n"
        uses = {each.type for function in self.every for each in function.parameters}
        if uses & {f"const fy_{name} *", f"fy_{name}"}:
            start = (
                f"detail::sized<fy_{name}>()" if fields != self.structs[name] else f"fy_{name}()"
            )
            text += f"inline fy_{name} to_c(const {camel(name)} &from) {{\nauto c = {start};\n"
            for key, (cpp_type, value) in members.items():
                is_array = cpp_type.startswith("std::array")
                text += f"detail::copy({value}, c.{key});" if is_array else f"c.{key} = {value};"
            text += "return c;\n}\n"
        if f"fy_{name} *" in uses:
            values = [
                f"detail::text_or_empty(c.{key})" if member.type == "std::string" else f"c.{key}"
                for key, member in members.items()
            ]
            text += f"inline {camel(name)} from_c(const fy_{name} &c) {{\n"
            text += f"return {{{', '.join(values)}}};\n}}\n"
        return text + "\n"

    # ---- Functions ----

    def add_output(self, wrapper: Wrapper, variable: Variable, count: str | None) -> bool:
        c_type, name = variable
        target = c_type.removesuffix("*").strip()
        if c_type.startswith(("const ", "void ", "struct ")) or not re.fullmatch(
            r"\w+ \*+", c_type
        ):
            return False
        owner = self.owner(target)
        if owner and (count is not None) != (name == "results"):
            sys.exit(f"How many handles does `{name}` get? Write that function by hand in cpp/")
        if owner and count:
            start, place = f"detail::Outputs<{owner}> {name}({count})", f"{name}.handles.data()"
            output = (f"std::vector<{owner}>", name, f"{name}.take()")
        elif owner:
            start, place = f"detail::Output<{owner}> {name}", f"&{name}.handle"
            output = (owner, name, f"{name}.take()")
        elif bare(c_type) in self.structs:
            start, place = f"auto {name} = detail::sized<{target}>()", f"&{name}"
            output = (camel(bare(c_type)), name, f"from_c({name})")
        elif self.owner(c_type) or (name.endswith("s") and name != "seconds"):  # perhaps a list
            return False
        else:
            start, place = f"{target} {name}{{}}", f"&{name}"
            output = ("Dims" if target == "fy_dims" else target, name, name)
        wrapper.statements.append(f"{start};")
        wrapper.arguments.append(place)
        wrapper.outputs.append(output)
        return True

    def add_input(self, wrapper: Wrapper, function: str, variable: Variable, counted: bool) -> None:
        c_type, name = variable
        lists = {name: f"{function}.{name}"}
        listed = self.list_of(c_type, name)
        if owner := self.owner(c_type):
            taken = Input(owner, f"{name}.get()")
        elif bare(c_type) in self.structs:
            value = f"detail::address(to_c({name}))" if "*" in c_type else f"to_c({name})"
            taken = Input(camel(bare(c_type)), value)
            fields = [each.name for each in self.structs[bare(c_type)]]
            lists = {f"{name}.{each}": f"{bare(c_type)}.{each}" for each in fields}
        elif c_type == "const fy_known *":
            taken = Input("fy_known", f"&{name}")
        elif listed and (counted or lists[name] in LENGTHS):
            taken = (
                listed._replace(type="Dims")
                if variable == ("const int64_t *", "indices")
                else listed
            )
        else:
            known = {"fy_dims": Input("Dims", name), "const char *": Input("Text", f"{name}.get()")}
            taken = known.get(c_type) or self.as_it_is(function, variable, name)
        wrapper.statements += [
            f'detail::check_length("{function}", "{value}", {value}.size(), {LENGTHS[key]});'
            for value, key in lists.items()
            if key in LENGTHS
        ]
        is_small = taken.type in (c_type, "Device")
        wrapper.parameters.append((taken.type if is_small else f"const {taken.type} &", variable))
        wrapper.arguments.append(taken.expression)

    def parts(self, function: Function) -> Wrapper:
        wrapper, count, counted = Wrapper(), None, False
        for variable, after in zip(
            function.parameters, [*function.parameters[1:], None], strict=False
        ):
            is_count = variable.type == "size_t" and variable.name.endswith(("count", "axes"))
            if is_count and after and self.list_of(after.type, after.name):
                count, counted = f"{after.name}.size()", True
                wrapper.arguments.append(count)
                continue
            if variable.type == "char *" and after == ("size_t", "capacity"):
                wrapper.arguments += ["text", "capacity"]
                break
            if not self.add_output(wrapper, variable, count):
                self.add_input(wrapper, function.name, variable, counted)
            counted = False
        return wrapper

    def returned(self, function: Function, call: str) -> Input:
        """The C++ result of the C call; `void` for a status."""
        c_type = function.result
        if call.endswith("text, capacity)"):
            writer = f"[&](char *text, size_t capacity) {{ return {call}; }}"
            return Input("std::string", f"detail::written({writer})")
        if bare(c_type) in self.kinds:
            return Input(camel(bare(c_type)), f"{camel(bare(c_type))}::adopt({call})")
        usual = CHECKS.get(c_type, "detail::present" if "*" in c_type else "")
        check = CHECKS.get(function.name, usual)
        types = {"const char *": "std::string", "fy_dims": "Dims", "fy_device *": "Device"}
        cpp_type = "void" if check == "check" else types.get(c_type, c_type)
        return Input(cpp_type, f"{check}({call})" if check else call)

    def function(self, function: Function) -> str:
        name = function.name + "_" * (function.name in KEYWORDS)
        if name in self.defined:
            return ""
        if self.is_freeing(function):
            c_type, handle = function.parameters[0]
            return f"inline void {name}({self.owner(c_type)} &{handle}) {{ {handle}.reset(); }}\n"
        wrapper = self.parts(function)
        result, call = self.returned(
            function, f"fy_{function.name}({', '.join(wrapper.arguments)})"
        )
        body, outputs, struct = wrapper.statements, wrapper.outputs, ""
        if not outputs:
            body.append(f"{call};" if result == "void" else f"return {call};")
        elif result == "void":
            body.append(f"{call};")
        else:
            first = bare(function.result) if self.owner(function.result) else "value"
            body.append(f"{result} {first} = {call};")
            outputs.insert(0, (result, first, first))
        if len(outputs) == 1:
            result = outputs[0][0]
            body.append(f"return {outputs[0][2]};")
        elif outputs:
            result = f"{camel(name)}Result"
            members = "".join(f"{cpp_type} {key};\n" for cpp_type, key, _ in outputs)
            struct = f"struct {result} {{\n{members}}};\n"
            body.append(f"return {{{', '.join(value for _, _, value in outputs)}}};")
        return (
            f"{struct}inline {result} {name}({signature(name, wrapper)}) {{ {' '.join(body)} }}\n"
        )

    def text(self) -> str:
        text = (
            "/* Written by ci/cpp.py from the C headers, which have the contracts. */\n"
            "#ifndef FERRY_CPP_GENERATED_HPP\n#define FERRY_CPP_GENERATED_HPP\n\n"
            "#include <ferry/cpp/tensor.hpp>\n\nnamespace fy {\n\n"
        )
        text += "".join(map(self.handle, sorted(self.kinds - {"tensor"}))) + "\n"
        text += "".join(map(self.struct, self.structs))
        for header, functions in self.functions.items():
            if section := "".join(map(self.function, functions)):
                text += f"/* ---- ferry/{header} ---- */\n\n{section}\n"
        return text + "} // namespace fy\n\n#endif\n"


def signature(function: str, wrapper: Wrapper) -> str:
    parameters: list[str] = []
    has_default = True
    for cpp_type, (c_type, name) in reversed(wrapper.parameters):
        key = f"{function}: {c_type} {name}"
        default = next((value for rule, value in DEFAULTS.items() if re.fullmatch(rule, key)), "")
        has_default = has_default and bool(default)
        parameters.insert(0, f"{cpp_type} {name}" + f" = {default}" * has_default)
    return ", ".join(parameters)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if stale")
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(__file__).parent.parent / "include/ferry"
    )
    options = parser.parse_args()
    output = options.folder / "cpp/generated.hpp"
    headers = {path: path.read_text("utf-8") for path in sorted(options.folder.glob("*.h"))}
    by_hand = [path.read_text("utf-8") for path in output.parent.glob("*.hpp") if path != output]
    generator = Generator({path.name: text for path, text in headers.items()}, "".join(by_hand))
    wanted = {path: with_zeros(text) for path, text in headers.items()} | {output: generator.text()}
    for note in generator.notes:
        print(f"Note: {note}. Give it a row in LENGTHS, or write it by hand in cpp/.")
    for path, text in wanted.items():
        if path.exists() and "".join(path.read_text("utf-8").split()) == "".join(text.split()):
            continue
        if options.check:
            sys.exit(f"{path} is out of date: run ci/cpp.py")
        path.write_text(text, "utf-8")
        subprocess.run(["clang-format", "-i", path], check=True)


if __name__ == "__main__":
    main()
