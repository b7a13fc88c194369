"""Where each language's projects keep what is not their own handwritten logic. Data only."""

from dataclasses import dataclass

TEST = "test"
VENDORED = "vendored"
GENERATED = "generated"
BUILD_OUTPUT = "build output"
MIGRATION = "migration"
CONFIGURATION = "configuration"

FAMILIES = {
    "c": "c h cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp tcc inc ixx cppm",
    "csharp": "cs csx",
    "go": "go",
    "java": "java",
    "js": "js jsx mjs cjs",
    "php": "php phtml php3 php4 php5 php7 php8",
    "python": "py pyi pyw",
    "ruby": "rb rake gemspec ru",
    "rust": "rs",
    "ts": "ts tsx mts cts vue svelte",
}
"""Extensions by family. Languages that share their conventions are one family."""

MANIFESTS = (
    *("/package.json", "/composer.json", "/go.mod", "/Cargo.toml", "/pyproject.toml", "/setup.cfg", "/Gemfile"),
    *("/pom.xml", "/build.gradle", "/build.gradle.kts", "/build.xml", "/configure.ac", ".gemspec", ".csproj", ".sln"),
)
"""Endings of the paths that mark the top of a project, as in a monorepo."""


@dataclass(frozen=True, slots=True)
class Rule:
    reason: str
    pattern: str
    """A regular expression for a whole file name, or for one or more whole folder names."""
    families: str = ""
    """Where it applies; empty for all."""
    top: bool = False
    """Only at the top of a project. Deeper down, the name is an ordinary word."""
    under: str = ""
    """Only below such a folder."""
    unless: str = ""
    """Not below such a folder."""


_WEB = "js ts"
# Below this, folders are Java packages and all of it ships, whatever it is called.
_PACKAGES = r"src/main/java"
_MIGRATIONS = r"(?i:(\w+[-_.])?migrations?|migrate)"

FOLDERS = (
    Rule(VENDORED, r"node_modules|bower_components|jspm_packages|\.yarn|\.pnpm|Godeps|Pods|Carthage"),
    Rule(VENDORED, r"(site|dist)-packages|\.venv|\.tox|\.nox|\.eggs|__pypackages__"),
    Rule(VENDORED, r"(?i:(third|3rd)[-_]?party)|_?vendored|_vendor"),
    Rule(VENDORED, r"vendor", unless=rf"{_PACKAGES}|app/(models|controllers|services|views)|pages|components"),
    Rule(VENDORED, r"vendors", _WEB, under=r"assets|static|public|js"),
    Rule(VENDORED, r"_?deps|vendors|externals?|extern", "c js", top=True),
    Rule(VENDORED, r"_?deps|externals?|extern|venv", "python", top=True),
    Rule(VENDORED, r"_extern|extern", "python"),
    Rule(VENDORED, r"wwwroot/lib|(static|public|assets)/(js/)?libs?", "js"),
    Rule(TEST, r"(?i:tests?|test[-_]?(data|suites?|cases?|utils?|helpers?|support|fixtures?))", unless=_PACKAGES),
    Rule(TEST, r"(?i:(?!a[-_]?b[-_])[\w.-]+[-_.]tests?|(unit|integration|functional|e2e)tests?)", unless=_PACKAGES),
    Rule(TEST, r"(?i:(tests?|testsuite)[-_](unit|integration|e2e|apps?|projects?|common|lib)|testsuite-[\w-]+)"),
    Rule(TEST, r"__(tests?|specs?|mocks?|\w*fixtures?|snapshots|stories|e2e)(_\w+)?__|e2e|cypress"),
    Rule(TEST, r"(?i:fixtures?)|mocks?|fakes", unless=_PACKAGES),
    Rule(TEST, r"benches|(micro)?bench(marks?)?|fuzz|fuzzers?|testing|acceptance", top=True),
    Rule(TEST, r"t/(unit|integration|smoke|functional|benchmarks)", top=True),
    Rule(TEST, r"\w+mocks?|\w+testutils?", "go"),
    Rule(TEST, r"specs?", "ruby js php", top=True),
    Rule(TEST, r"spec", "ruby", unless=r"lib|app"),
    Rule(TEST, r"features/(step_definitions|support|steps|bootstrap)", "ruby python php js"),
    Rule(TEST, r"src/(\w+Test|test[A-Z]\w*|it|jmh)", "java"),
    Rule(TEST, r"[\w.]+\.(\w*Tests?|Specs|Benchmarks?)(\.\w+)*|\w+[a-z]Tests", "csharp"),
    Rule(GENERATED, r"(?i:_*generated_*|generated[-_](src|sources)|autogen(erated)?)|gen-(py|go|java|cpp|js|rb|php)"),
    Rule(BUILD_OUTPUT, r"\.next|\.nuxt|\.output|\.svelte-kit|\.angular|\.docusaurus|storybook-static|_site|_build"),
    Rule(BUILD_OUTPUT, r"dist", "js"),
    Rule(BUILD_OUTPUT, r"dist", "ts", top=True),
    Rule(BUILD_OUTPUT, r"build|out|target|coverage|htmlcov|public/(build|packs)", "js", top=True),
    Rule(BUILD_OUTPUT, r"build|out|target", "c java", top=True),
    Rule(BUILD_OUTPUT, r"CMakeFiles|cmake-build-[\w-]+"),
    Rule(BUILD_OUTPUT, r"build/(lib|bdist|temp)(\.[^/]+)?|dist", "python", top=True),
    Rule(BUILD_OUTPUT, r"target/([\w-]+/)?(debug|release|package)", "rust"),
    Rule(BUILD_OUTPUT, r"obj", "csharp", top=True),
    Rule(BUILD_OUTPUT, r"(obj|bin)/(Debug|Release)", "csharp"),
    Rule(BUILD_OUTPUT, r"(var|bootstrap)/cache|storage/framework", "php", top=True),
    Rule(MIGRATION, r"db/(\w+_)?migrate", "ruby"),
    Rule(MIGRATION, r"(alembic|migrations?)/versions", "python"),
    Rule(MIGRATION, r"database/migrations", "php", top=True),
    Rule(CONFIGURATION, r"\.github/workflows|\.storybook|\.husky|\.devcontainer|\.mvn"),
    Rule(CONFIGURATION, r"config/(environments|initializers)", "ruby"),
    Rule(CONFIGURATION, r"config", "php", top=True),
)

FILES = (
    Rule(TEST, r".*_test\.go", "go"),
    Rule(TEST, r"mock_.*|(.*[_.])?(mocks?|test_?(helpers?|utils?))\.go|testing\.go", "go"),
    Rule(TEST, r"test_.*|.*_tests?\.py|tests\.py|conftest\.py", "python"),
    Rule(TEST, r".*_(spec|test)\.rb|test_.*", "ruby", unless=r"lib|app"),
    Rule(TEST, r".+Test(s|Case)?\.java|.*[a-z0-9]IT\.java|Test[A-Z].*", "java", unless=_PACKAGES),
    Rule(TEST, r".+Benchmarks?\.\w+", "java csharp"),
    Rule(TEST, r".+Tests?\.cs", "csharp"),
    Rule(TEST, r".+(Test|Cest)\.php", "php"),
    Rule(TEST, r".*\.(tests?|spec|e2e|e2e-spec|test-d|cy|stories|story|bench|mock|fixture)\.[\w.]+", _WEB),
    Rule(TEST, r".*[-_]test\.\w+|tests?\.\w+|setupTests\.\w+|(jest|vitest|test)[.-]setup\.\w+", _WEB),
    Rule(TEST, r"test[-_.]?([Uu]tils?|[Hh]elpers?)\.\w+", _WEB),
    Rule(TEST, r"test[-_].*|.*[-_](unit|browser)?tests?\.\w+|.+Tests?\.\w+|.*_fuzzer\.\w+", "c"),
    Rule(TEST, r"tests?\.rs|.*_tests?\.rs|test_.*", "rust"),
    Rule(GENERATED, r".*[._-]generated\.[\w.]+|.*\.gen\.\w+|generated\.\w+"),
    Rule(GENERATED, r".*\.pb(\.\w+)?\.go|zz_generated.*|.*_gen\.go|bindata\.go", "go"),
    Rule(GENERATED, r".*_pb2(_grpc)?\.pyi?", "python"),
    Rule(GENERATED, r".*_pb\.rb", "ruby"),
    Rule(GENERATED, r"(\w+_)?schema\.rb", "ruby", under=r"db"),
    Rule(GENERATED, r".*\.(pb|pb-c|upb|tab|yy)\.\w+|(moc|qrc)_.*\.cpp", "c"),
    Rule(GENERATED, r".*\.([Dd]esigner|g|g\.i|feature)\.cs", "csharp"),
    Rule(GENERATED, r".*_pb\.[jt]s|.*\.d\.(\w+\.)?[cm]?ts|\.pnp\..*", _WEB),
    Rule(GENERATED, r"_ide_helper.*|\.phpstorm\.meta\.php", "php"),
    Rule(BUILD_OUTPUT, r".*[.-]min\.[cm]?js|.*\.(bundle|chunk|umd)\.[cm]?js", "js"),
    Rule(VENDORED, r"(jquery(-ui)?|modernizr|lodash|underscore|bootstrap)-\d[\d.]*\.js|jquery(-ui)?\.js", "js"),
    Rule(VENDORED, r"sqlite3\.[ch]|stb_\w+\.h|catch\.hpp|doctest\.h", "c"),
    Rule(VENDORED, r"versioneer\.py|ez_setup\.py|get-pip\.py", "python"),
    # A migration has a number in its name. The code that runs migrations, often in such a folder too, has none.
    Rule(MIGRATION, r"(_|[mMvV]|Version|[Mm]igration_?)?\d.*|.*ModelSnapshot\.cs", under=_MIGRATIONS),
    Rule(CONFIGURATION, r".*\.(config|conf)\.[cm]?[jt]s|\..*rc\.[cm]?[jt]s|(?i:(grunt|gulp)file)\..*", _WEB),
    Rule(CONFIGURATION, r"(webpack|rollup|vite|vitest|jest|karma|babel|eslint)\.(config|conf)\..*", _WEB),
    Rule(CONFIGURATION, r"webpack\.(common|base|dev|prod|mix)\.\w+", _WEB),
    Rule(CONFIGURATION, r"setup\.py|noxfile\.py|manage\.py|conanfile\.py", "python", top=True),
    Rule(CONFIGURATION, r"conf\.py", "python", under=r"docs?"),
    Rule(CONFIGURATION, r".*\.gemspec|config\.ru|Gemfile|Podfile|Vagrantfile|Brewfile|Guardfile"),
    Rule(CONFIGURATION, r"AssemblyInfo\.cs|GlobalSuppressions\.cs", "csharp"),
    Rule(CONFIGURATION, r"\.php[-_]cs.*|rector\.php", "php"),
)
