"""One record for each language. Nothing else in the package knows a grammar's node names."""

import re
from dataclasses import dataclass, replace


def _kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


@dataclass(frozen=True, slots=True, eq=False)
class Language:
    name: str
    title: str
    family: str
    """Copies are looked for among the languages of one family."""
    grammar: str
    """`module:function` in the grammar's wheel."""
    extensions: frozenset[str]
    functions: frozenset[str]
    classes: frozenset[str]
    blocks: frozenset[str]
    """Nodes whose named children are statements. A node named `…_statement` is one wherever it stands."""
    imports: frozenset[str]
    unseen: frozenset[str] = frozenset()
    """Left out like comments: attributes, decorators, embedded text."""
    silent: frozenset[str] = frozenset()
    """Code that says nothing about the logic: type annotations and modifiers."""
    literals: frozenset[str] = frozenset()
    """Beside the nodes named `…_literal`."""
    variables: frozenset[str] = frozenset()
    """Names that are never a member or a called function."""
    members: frozenset[str] = frozenset()
    arguments: frozenset[str] = _kinds("arguments argument_list")
    keyed: frozenset[str] = frozenset()
    """Nodes that start with the name of a field or keyword argument."""
    casts: frozenset[str] = frozenset()
    """Nodes of which only the first child is logic."""
    access: frozenset[str] = _kinds(". :: ?.")
    import_calls: frozenset[str] = frozenset()
    scripts: bool = False
    """Whether statements may stand outside functions."""
    calls_locals: bool = True
    """Whether `f()` can call a local variable, which may then be renamed like any other."""
    members_are_calls: bool = False
    preprocessed: bool = False
    macros: bool = False
    """Whether macros can stand anywhere, so that small syntax errors are the rule."""
    opening: bytes = b""
    """What must precede a fragment for it to parse."""
    inline_tests: re.Pattern[bytes] | None = None
    """An attribute that marks the next item as test code."""
    fallback: str | None = None
    """A language to try when this one's grammar fails on a file."""
    line_comment: str = "//"


_JAVASCRIPT = Language(
    name="javascript",
    title="JavaScript",
    family="javascript",
    grammar="tree_sitter_javascript:language",
    extensions=_kinds(".js .cjs .mjs .jsx .es6"),
    functions=_kinds(
        "function_declaration function_expression arrow_function method_definition generator_function"
        " generator_function_declaration class_static_block"
    ),
    classes=_kinds("class class_declaration abstract_class_declaration"),
    blocks=_kinds("program statement_block switch_body jsx_element"),
    imports=_kinds("import_statement import_alias export_clause"),
    unseen=_kinds(
        "decorator hash_bang_line interface_declaration type_alias_declaration ambient_declaration"
        " function_signature method_signature abstract_method_signature"
    ),
    silent=_kinds(
        "type_annotation type_predicate_annotation asserts_annotation accessibility_modifier override_modifier"
        " jsx_closing_element implements_clause"
    ),
    literals=_kinds("string template_string number regex true false null undefined jsx_text html_character_reference"),
    variables=_kinds("this shorthand_property_identifier shorthand_property_identifier_pattern statement_identifier"),
    members=_kinds("property_identifier private_property_identifier"),
    casts=_kinds("as_expression satisfies_expression non_null_expression"),
    import_calls=_kinds("require"),
    scripts=True,
    fallback="tsx",
)
_TYPESCRIPT = replace(
    _JAVASCRIPT,
    name="typescript",
    title="TypeScript",
    grammar="tree_sitter_typescript:language_typescript",
    extensions=_kinds(".ts .mts .cts .vue .svelte"),
)
_C = Language(
    name="c",
    title="C",
    family="c",
    grammar="tree_sitter_c:language",
    extensions=_kinds(".c .h"),
    functions=_kinds("function_definition lambda_expression"),
    classes=frozenset(),
    blocks=_kinds("compound_statement"),
    imports=_kinds("preproc_include using_declaration"),
    unseen=_kinds("preproc_def preproc_function_def preproc_call attribute_specifier attribute_declaration"),
    silent=_kinds(
        "storage_class_specifier type_qualifier template_argument_list template_parameter_list access_specifier"
        " virtual_specifier noexcept ms_call_modifier ms_declspec_modifier"
    ),
    literals=_kinds("concatenated_string true false null"),
    variables=_kinds("this statement_identifier"),
    members=_kinds("field_identifier"),
    access=_kinds(". :: ->"),
    preprocessed=True,
    macros=True,
)

_ALL = [
    _JAVASCRIPT,
    _TYPESCRIPT,
    replace(
        _TYPESCRIPT,
        name="tsx",
        title="TSX",
        grammar="tree_sitter_typescript:language_tsx",
        extensions=_kinds(".tsx"),
        fallback=None,
    ),
    _C,
    replace(
        _C,
        name="cpp",
        title="C++",
        grammar="tree_sitter_cpp:language",
        extensions=_kinds(".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .tpp .tcc .cppm .ixx"),
        classes=_kinds("class_specifier struct_specifier"),
    ),
    Language(
        name="csharp",
        title="C#",
        family="csharp",
        grammar="tree_sitter_c_sharp:language",
        extensions=_kinds(".cs .csx"),
        functions=_kinds(
            "method_declaration constructor_declaration destructor_declaration operator_declaration"
            " conversion_operator_declaration accessor_declaration local_function_statement lambda_expression"
            " anonymous_method_expression"
        ),
        classes=_kinds("class_declaration struct_declaration record_declaration interface_declaration"),
        blocks=_kinds("block switch_body compilation_unit"),
        imports=_kinds("using_directive extern_alias_directive"),
        unseen=_kinds(
            "attribute_list global_attribute preproc_region preproc_endregion preproc_pragma preproc_nullable"
        ),
        silent=_kinds("modifier type_argument_list type_parameter_list type_parameter_constraints_clause"),
        literals=_kinds("interpolated_string_expression"),
        scripts=True,
        preprocessed=True,
    ),
    Language(
        name="go",
        title="Go",
        family="go",
        grammar="tree_sitter_go:language",
        extensions=_kinds(".go"),
        functions=_kinds("function_declaration method_declaration func_literal"),
        classes=frozenset(),
        blocks=_kinds("statement_list"),
        imports=_kinds("import_declaration package_clause"),
        silent=_kinds("type_parameter_list"),
        literals=_kinds("true false nil"),
        variables=_kinds("blank_identifier label_name"),
        members=_kinds("field_identifier"),
        keyed=_kinds("keyed_element"),
    ),
    Language(
        name="java",
        title="Java",
        family="java",
        grammar="tree_sitter_java:language",
        extensions=_kinds(".java"),
        functions=_kinds(
            "method_declaration constructor_declaration compact_constructor_declaration lambda_expression"
            " static_initializer"
        ),
        classes=_kinds("class_declaration interface_declaration enum_declaration record_declaration"),
        blocks=_kinds("block constructor_body switch_block"),
        imports=_kinds("import_declaration package_declaration"),
        unseen=_kinds("annotation marker_annotation"),
        silent=_kinds("modifiers throws"),
        literals=_kinds("true false"),
        variables=_kinds("this"),
        calls_locals=False,
    ),
    Language(
        name="php",
        title="PHP",
        family="php",
        grammar="tree_sitter_php:language_php",
        extensions=_kinds(".php .phtml"),
        functions=_kinds("function_definition method_declaration anonymous_function arrow_function property_hook"),
        classes=_kinds("class_declaration trait_declaration enum_declaration anonymous_class"),
        blocks=_kinds("program compound_statement colon_block switch_block"),
        imports=_kinds(
            "namespace_use_declaration use_declaration require_expression require_once_expression"
            " include_expression include_once_expression"
        ),
        unseen=_kinds("attribute_list text text_interpolation php_tag php_end_tag"),
        silent=_kinds("visibility_modifier static_modifier final_modifier abstract_modifier readonly_modifier"),
        literals=_kinds("string encapsed_string heredoc nowdoc integer float boolean null"),
        variables=_kinds("variable_name"),
        access=_kinds(":: -> ?->"),
        scripts=True,
        calls_locals=False,
        opening=b"<?php\n",
    ),
    Language(
        name="python",
        title="Python",
        family="python",
        grammar="tree_sitter_python:language",
        extensions=_kinds(".py .pyw"),
        functions=_kinds("function_definition lambda"),
        classes=_kinds("class_definition"),
        blocks=_kinds("module block"),
        imports=_kinds("import_statement import_from_statement future_import_statement"),
        unseen=_kinds("decorator line_continuation"),
        silent=_kinds("type type_conversion format_specifier"),
        literals=_kinds("string concatenated_string integer float true false none ellipsis"),
        arguments=_kinds("argument_list generator_expression"),
        keyed=_kinds("keyword_argument"),
        scripts=True,
        line_comment="#",
    ),
    Language(
        name="ruby",
        title="Ruby",
        family="ruby",
        grammar="tree_sitter_ruby:language",
        extensions=_kinds(".rb .rake"),
        functions=_kinds("method singleton_method do_block block"),
        classes=_kinds("class module"),
        blocks=_kinds("program body_statement block_body then else do begin ensure"),
        imports=frozenset(),
        unseen=_kinds("heredoc_body uninterpreted"),
        literals=_kinds(
            "string chained_string integer float rational complex true false nil simple_symbol delimited_symbol"
            " regex character heredoc_beginning string_array symbol_array subshell"
        ),
        variables=_kinds("self global_variable instance_variable class_variable"),
        members=_kinds("hash_key_symbol"),
        arguments=_kinds("argument_list do_block block"),
        access=_kinds(". &."),
        import_calls=_kinds("require require_relative autoload"),
        scripts=True,
        calls_locals=False,
        members_are_calls=True,
        line_comment="#",
    ),
    Language(
        name="rust",
        title="Rust",
        family="rust",
        grammar="tree_sitter_rust:language",
        extensions=_kinds(".rs"),
        functions=_kinds("function_item closure_expression"),
        classes=_kinds("impl_item trait_item"),
        blocks=_kinds("block match_block"),
        imports=_kinds("use_declaration extern_crate_declaration"),
        unseen=_kinds("attribute_item inner_attribute_item macro_definition"),
        silent=_kinds("visibility_modifier mutable_specifier where_clause lifetime"),
        variables=_kinds("self shorthand_field_identifier label"),
        members=_kinds("field_identifier"),
        arguments=_kinds("arguments token_tree"),
        inline_tests=re.compile(rb"#!?\[\s*(?:cfg\(\s*(?:all\(\s*)?test\b|(?:\w+::)*(?:test|rstest|bench)\s*[\](])"),
    ),
]

LANGUAGES = {language.name: language for language in _ALL}
_BY_EXTENSION = {extension: language for language in _ALL for extension in language.extensions}
COMPONENTS = (".vue", ".svelte")


def extension(path: str) -> str:
    suffix = path[path.rfind(".") :]
    return ".cpp" if suffix == ".C" else suffix.lower()


def language_of(path: str) -> Language | None:
    return _BY_EXTENSION.get(extension(path))


def is_source(path: str) -> bool:
    return extension(path) in _BY_EXTENSION
