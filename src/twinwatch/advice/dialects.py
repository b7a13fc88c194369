"""How each language writes a function's head and a call. `…` stands for a type that the source leaves unsaid."""

import re
from dataclasses import dataclass, replace

UNKNOWN = "…"


@dataclass(frozen=True, slots=True)
class Dialect:
    head: str
    parameter: str
    types: tuple[str, str, str, str]
    """Of a text, a whole number, a fraction and a truth value."""
    snake_case: bool = False
    optional_types: bool = False
    result: str = " {}"
    no_result: str = ""
    several: str = "({})"
    generics: str = "<{}>"
    type_parameter: str = "{}"
    sigil: str = ""
    ending: str = "}"
    base: str = "a shared base class"

    def name(self, words: list[str]) -> str:
        return "_".join(words) if self.snake_case else words[0] + "".join(word.title() for word in words[1:])

    def declare(self, name: str, declared: str) -> str:
        if not declared and self.optional_types:
            return name
        return self.parameter.format(name=name, type=declared or UNKNOWN).replace("* ", "*")

    def type_of(self, literal: str) -> str:
        patterns = (
            r"(?s)[a-zA-Z@$]{0,2}[\"'`].*",
            r"-?(?:0[xXob])?[\d_]+[uUlL]*",
            r"-?[\d_]*\.\d+\w*",
            r"(?i)true|false",
        )
        return next((name for name, form in zip(self.types, patterns, strict=True) if re.fullmatch(form, literal)), "")


_NONE = ("", "", "", "")
_C = Dialect(
    head="{result} {name}({parameters})",
    parameter="{type} {name}",
    types=("const char *", "int", "double", "bool"),
    snake_case=True,
    result="{}",
    no_result="void",
    several="struct {{ {} }}",
    generics="",
)
_JAVA = replace(
    _C,
    head="{generics}{result} {name}({parameters})",
    types=("String", "int", "double", "boolean"),
    snake_case=False,
    several="Result /* {} */",
    generics="<{}> ",
)
_TYPESCRIPT = Dialect(
    head="{async}function {name}{generics}({parameters}){result}",
    parameter="{name}: {type}",
    types=("string", "number", "number", "boolean"),
    optional_types=True,
    result=": {}",
    several="[{}]",
)

DIALECTS = {
    "c": _C,
    "cpp": replace(
        _C,
        head="{generics}{result} {name}({parameters})",
        types=("std::string_view", "int", "double", "bool"),
        several="std::tuple<{}>",
        generics="template <{}>\n",
        type_parameter="typename {}",
    ),
    "csharp": replace(
        _JAVA,
        head="{async}{result} {name}{generics}({parameters})",
        types=("string", "int", "double", "bool"),
        several="({})",
        generics="<{}>",
    ),
    "go": Dialect(
        head="func {name}{generics}({parameters}){result}",
        parameter="{name} {type}",
        types=("string", "int", "float64", "bool"),
        generics="[{}]",
        type_parameter="{} any",
        base="a struct that they embed",
    ),
    "java": _JAVA,
    "javascript": replace(_TYPESCRIPT, types=_NONE, result="", generics=""),
    "php": Dialect(
        head="function {name}({parameters}){result}",
        parameter="{type} {name}",
        types=("string", "int", "float", "bool"),
        optional_types=True,
        result=": {}",
        several="array",
        generics="",
        sigil="$",
        base="a trait",
    ),
    "python": Dialect(
        head="{async}def {name}({parameters}){result}:",
        parameter="{name}: {type}",
        types=_NONE,
        snake_case=True,
        optional_types=True,
        result=" -> {}",
        several="tuple[{}]",
        generics="",
        ending="",
        base="a shared base class or mixin",
    ),
    "ruby": Dialect(
        head="def {name}({parameters})",
        parameter="{name}",
        types=_NONE,
        snake_case=True,
        optional_types=True,
        result="",
        generics="",
        ending="end",
        base="a module that they include",
    ),
    "rust": Dialect(
        head="{async}fn {name}{generics}({parameters}){result}",
        parameter="{name}: {type}",
        types=("&str", "usize", "f64", "bool"),
        snake_case=True,
        result=" -> {}",
        base="a trait's default method",
    ),
    "tsx": _TYPESCRIPT,
    "typescript": _TYPESCRIPT,
}
