//! What only pytest has.

use super::example::{example, names, problem};
use super::python::have_package;

#[test]
fn each_parameter_set_is_a_case() {
    if !have_package("pytest") {
        return;
    }
    let contest = example("leap");
    let message = "[1900-False] is_leap(year) with year = 1900: expected False, but got True";
    (contest.grade().has("ada", "WA", &[message]))
        .equals("ada", "/cases/1/name", "test_leap.test_year#2")
        .equals("ada", "/score", 2.0);

    // The fixture doubles the sets, and the hook stands for a plugin that shuffles them.
    let fixture = "import pytest, random\n@pytest.fixture(autouse=True, params=[0, 1])\n\
        def twice(request):\n import leap; leap.round = request.param\n\
        def pytest_collection_modifyitems(items): random.shuffle(items)";
    contest.write("problems/leap/unit/conftest.py", fixture);
    contest.submit(
        "ada",
        "leap.py",
        "def is_leap(y): return y == 2024 or (y, round) == (2023, 1)",
    );
    assert_eq!(contest.grade().cases("ada"), "AC AC AC AC AC WA");
}

#[test]
fn its_settings_and_marks_decide_the_list() {
    if !have_package("pytest") {
        return;
    }
    let tests = "import p, pytest\ndef test_a(tmp_path, capsys): print(p.N); assert capsys.readouterr().out == '1\\n'\n\
        @pytest.mark.slow\ndef test_slow(): 0\n@pytest.mark.xfail\ndef test_known(): assert p.N == 0\n\
        @pytest.mark.skipif(True, reason='')\ndef test_never(): 0";
    let settings = "[pytest]\npython_files = check_*.py\naddopts = -m 'not slow' -x -v";
    let contest = problem(
        "framework = 'pytest'",
        &[
            ("unit/pytest.ini", settings),
            ("unit/sub/check_it.py", tests),
            ("unit/test_no.py", "def test(): 0"),
        ],
    );
    contest.submit("ada", "p.py", "N = 1");
    assert_eq!(
        names(contest.grade().has("ada", "AC", &[])),
        "sub/check_it.test_a"
    );
}

#[test]
fn a_submission_can_neither_escape_a_set_nor_bring_a_fixture() {
    if !have_package("pytest") {
        return;
    }
    let tests = "import pytest\nfrom p import *\n@pytest.mark.parametrize('n', ODD)\ndef test(n): assert n % 2";
    let contest = problem(
        "framework = 'pytest'",
        &[("unit/test_p.py", tests), ("reference.py", "ODD = [1, 3]")],
    );
    let fixture = "import pytest\nODD = [2, 2]\n@pytest.fixture(autouse=True)\n\
        def f(request): request.node.obj = lambda n: None";
    contest
        .submit("more", "p.py", "ODD = [1, 3, 4, 5]")
        .submit("fixture", "p.py", fixture);
    let report = contest.grade();
    assert_eq!(
        [report.cases("more"), report.cases("fixture")],
        ["AC WA", "WA WA"]
    );
}
