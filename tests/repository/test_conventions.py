import pytest

from twinwatch.repository.layout import Layout

LEFT_OUT = {
    "test": """tests/a.py test/a.js pkg/a_test.go pkg/testdata/a.go pkg/mock_api.go pkg/httpmock/a.go app/test_a.py
        app/tests.py conftest.py t/unit/a.py spec/models/a.rb engines/x/spec/a.rb a_spec.rb src/test/java/A.java
        core/src/integrationTest/java/A.java src/ATest.java Shop.Tests/A.cs Shop.UnitTests/A.cs Shop/CartTests.cs
        src/CartTest.php web/__tests__/a.ts web/a.spec.ts web/A.stories.tsx web/__mocks__/a.js lib/fixtures/a.js
        benches/a.rs src/parser/tests.rs net/url_unittest.cc integration_tests/a.py web/test-utils.ts""",
    "vendored": """vendor/a/a.go web/node_modules/a/a.js deps/lua/a.c src/third_party/a.cc pip/_vendor/a.py
        external/zlib/a.c wwwroot/lib/a.js js/jquery-3.6.0.js .venv/lib/a.py vendor/x/tests/a.php""",
    "generated": """api/a.pb.go api/a.pb.gw.go api/a_pb2.py api/a_pb2_grpc.py ui/Form.Designer.cs types/a.d.ts
        src/__generated__/a.ts db/schema.rb api/zz_generated.deepcopy.go src/a.pb.cc src/routes.gen.ts""",
    "build output": """dist/a.js packages/ui/dist/a.js packages/ui/build/a.js static/a.min.js build/lib/a/a.py
        target/debug/build/a.rs target/A.java App/obj/Debug/A.cs build/a.c""",
    "migration": """db/migrate/1_a.rb app/alembic/versions/ab12_a.py shop/migrations/0001_initial.py
        Data/Migrations/20240101_Add.cs database/migrations/create.php src/main/java/db/migration/V2__Add.java""",
    "configuration": "vite.config.ts web/.eslintrc.cjs karma.conf.js Gruntfile.js setup.py docs/conf.py a.gemspec",
}
SOURCE = """app/contest.py store/latest.go store/attestation.go src/Latest.java src/Contest.cs src/Protest.php
    src/Testimonial.java app/inspector.py app/builder/vendors.py build/build.go internal/build/a.go pkg/target/a.go
    pkg/spec/a.go spec/a.go src/pip/operations/build/wheel.py build/env.py app/out/a.py app/external/a.py external/a.go
    src/commands/build/a.ts src/target/a.rs src/main/java/org/x/build/A.java src/main/java/org/x/test/HitTest.java
    src/main/java/shop/vendor/A.java app/models/vendor/a.rb lib/gem/spec/a.rb lib/remote_spec.rb src/ab_test/a.py
    django/db/migrations/executor.py internal/migrations/upgrade.go Server/Migrations/MigrationService.cs
    src/flask/testing.py src/config.ts app/setup.py app/conf.py src/memtest.c examples/a.py docs/ext/a.py
    latest/a.py contests/a.py src/distance/a.js src/deps/graph.ts"""


def reason(path):
    verdict = Layout([path, "packages/ui/package.json"]).verdict(path)
    return verdict and verdict.reason


@pytest.mark.parametrize("expected", LEFT_OUT)
def test_conventional_paths_are_left_out(expected):
    paths = LEFT_OUT[expected].split()
    assert {path: reason(path) for path in paths} == dict.fromkeys(paths, expected)


def test_source_that_only_looks_excluded_is_scanned():
    assert [(path, reason(path)) for path in SOURCE.split() if reason(path)] == []
