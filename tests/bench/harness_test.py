"""Shows that ci/bench runs, that its checks catch wrong results, and that its verdicts are right.

Usage: harness_test.py BUILD_FOLDER [TEST_CLASS...]. Nothing here depends on a measured time.
"""

import argparse
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import publish
import report
import rows
import scipy_bench
import small_calls
import sweep_families
import sweeps
import workers
from workers import Message

BUILD = Path(sys.argv.pop(1))


def compare(*arguments: str) -> tuple[int, Message, dict[str, str]]:
    """The exit status, the results and the files of a tiny run on cpu beside NumPy."""
    command = [sys.executable, str(Path(__file__).with_name("compare.py")), "--build", str(BUILD)]
    command += ["--small", "--device", "cpu", "--peer", "NumPy", "--rounds", "2"]
    with tempfile.TemporaryDirectory() as folder:
        command += ["--output", folder, *arguments]
        status = subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode
        files = {path.name: path.read_text(encoding="utf-8") for path in Path(folder).iterdir()}
    return status, json.loads(files.get("results.json", "{}")), files


def failed(results: Message) -> set[str]:
    return {line.split(": ")[0] for line in results["failures"]}


class Rows(unittest.TestCase):
    def test_a_run_writes_its_three_files(self) -> None:
        status, results, files = compare("rows", "startup")
        self.assertEqual((status, results["failures"]), (0, []))
        for row in results["rows"]:
            self.assertIn("cpu", row["figures"] | row["absent"], row["name"])
        fused = next(row for row in results["rows"] if row["name"] == "fused")
        medians = {who: figure["median"] for who, figure in fused["figures"].items()}
        self.assertAlmostEqual(fused["verdicts"]["cpu"]["ratio"], medians["NumPy"] / medians["cpu"])
        self.assertIn("3.5× NumPy", files["results.md"])
        self.assertIn("Mandelbrot", files["results.md"])
        self.assertIn("Sort", "".join(ElementTree.fromstring(files["chart.svg"]).itertext()))
        self.assertEqual(list(results["startup"]), ["cpu"])

    def test_every_wrong_result_of_ferry_fails(self) -> None:
        status, results, _ = compare("rows", "--spoil", "cpu")
        names = [row["name"] for row in results["rows"] if "cpu" not in row["absent"]]
        self.assertEqual((status, failed(results)), (1, {f"{name} on cpu" for name in names}))

    def test_every_wrong_result_of_a_peer_fails(self) -> None:
        status, results, _ = compare("rows", "--spoil", "NumPy")
        self.assertEqual(status, 1)
        self.assertLessEqual({"sum on NumPy", "wave on NumPy"}, failed(results))
        self.assertEqual([row["name"] for row in results["rows"] if "NumPy" in row["figures"]], [])

    def test_names_choose_rows(self) -> None:
        _, results, _ = compare("sort", "mlp")
        self.assertEqual([row["name"] for row in results["rows"]], ["sort", "mlp"])
        self.assertEqual(compare("no_such_row")[0], 2)
        self.assertEqual(compare("sort", "--device", "pocl:99")[0], 2)

    def test_a_worker_is_stopped_between_turns_and_outlives_a_crash(self) -> None:
        options = argparse.Namespace(build=BUILD, small=True, spoil=None)
        worker = workers.start_ferry("cpu", options)
        self.addCleanup(worker.close)
        self.assertTrue(os.WIFSTOPPED(os.waitpid(worker.process.pid, os.WUNTRACED)[1]))
        worker.process.kill()
        worker.process.wait()
        self.assertIn("first", worker.ask("load sum"))

    def test_a_row_whose_work_is_not_done_fails(self) -> None:
        for fault, words in (("--unfinished", "leaves work pending"), ("--idle", "only 0 kernels")):
            command = [str(BUILD / "tests/bench/bench_worker"), "cpu", "--small", fault]
            worker = workers.Worker("cpu", command, {})
            self.addCleanup(worker.close)
            figures, failures = workers.take_turns({worker: worker.ask("load double")}, 1, 0)
            self.assertEqual(figures, {})
            self.assertIn(words, failures[0])

    def test_the_command_refuses_bad_arguments(self) -> None:
        for arguments, status in ((["--fast"], 2), (["cpu", "no_such_row"], 2), (["pocl:99"], 1)):
            command = [str(BUILD / "ferry"), "bench", *arguments]
            finished = subprocess.run(command, capture_output=True, text=True, check=False)
            self.assertEqual(finished.returncode, status)
            self.assertIn(arguments[-1], finished.stderr)


class Verdicts(unittest.TestCase):
    def test_a_target_counts_only_the_peers_that_it_names(self) -> None:
        def row(name: str, targets: dict[str, float], **medians: float) -> Message:
            return {
                **{"name": name, "dtype": "f32", "bytes": 100, "operations": 0},
                "targets": [{"peers": peers, "host": needed} for peers, needed in targets.items()],
                "figures": {who: {"median": median} for who, median in medians.items()},
            }

        targets = {"NumPy PyTorch": 3, "JAX": 1, "row:copy": 0.3, "CuPy": 1, "seconds:5": 1}
        results: Message = {
            "devices": {"cpu": {"kind": "host", "place": "cpu"}},
            "peers": {who: {"library": who, "place": "cpu"} for who in ("NumPy", "PyTorch", "JAX")},
            "rows": [
                row("copy", {}, cpu=1, NumPy=0.5),
                row("x", targets, cpu=4, NumPy=20, PyTorch=12, JAX=2),
            ],
        }
        rows.Judge(results).judge()
        verdict = results["rows"][1]["verdicts"]["cpu"]
        self.assertEqual((verdict["peer"], verdict["ratio"], verdict["share"]), ("JAX", 0.5, 0.125))
        self.assertEqual(
            [(target["ratio"], target["met"]) for target in verdict["targets"]],
            [(3, True), (0.5, False), (0.25, False), (None, None), (1.25, True)],
        )

    def test_each_claim_about_the_sweeps_can_be_missed(self) -> None:
        def record(size: int, median: float, ratio: float, allocated: int) -> Message:
            figure = {"median": median, "ratio": ratio, "allocated": allocated, "bytes": 4 * size}
            return {"name": "double", "size": size, "figures": {"cpu": figure}}

        records = [record(1000, 1, 0.1, 4096), record(5 * 10**7, 1, 0.9, 2 * 10**8)]
        claims = sweeps.judge([*records, record(5 * 10**8, 13, 1.1, 4 * 10**9)])
        outcomes = [[case["met"] for case in claim["cases"]] for claim in claims]
        self.assertEqual(outcomes, [[False, True], [False], [True, True, False]])
        self.assertEqual(report.claims_list(claims).count("**missed** in 1 of"), 3)

    def test_each_claim_about_scipy_can_be_missed(self) -> None:
        cases = sweep_families.SCIPY_CASES
        name = next(name for name in cases if cases[name].opencv_target)

        def record(cpu: float, images: float) -> Message:
            figures = {who: {"median": 1.0} for who in ("SciPy", "OpenCV", "pocl:0")}
            figures["cpu"] = {"median": cpu, "images": images}
            return {"name": name, "size": 1, "figures": figures}

        claims = scipy_bench.judge([record(0.01, 2), record(2, 2.1)])
        outcomes = [[case["met"] for case in claim["cases"]] for claim in claims]
        self.assertEqual(outcomes, [[True, False], [True, False], [False, True], [True, False]])


@unittest.skipUnless(importlib.util.find_spec("scipy"), "there is no SciPy")
class SciPy(unittest.TestCase):
    def test_every_case_agrees_with_scipy(self) -> None:
        status, results, _ = compare("scipy")
        self.assertEqual((status, results["failures"]), (0, []))
        timed = {case["name"] for case in results["scipy"] if "cpu" in case["figures"]}
        self.assertEqual(timed, set(sweep_families.SCIPY_CASES))

    def test_wrong_results_fail(self) -> None:
        _, results, _ = compare("scipy", "--spoil", "cpu")
        expected = {f"scipy:{name} on cpu" for name in sweep_families.SCIPY_CASES}
        self.assertEqual(failed(results), expected)


class Binding(unittest.TestCase):
    def test_every_case_agrees_with_numpy(self) -> None:
        status, results, _ = compare("sweeps", "python")
        self.assertEqual((status, results["failures"]), (0, []))
        self.assertEqual({case["name"] for case in results["sweeps"]}, set(sweep_families.CASES))
        self.assertEqual(len(results["python"]), len(small_calls.STATEMENTS))

    def test_a_statement_that_is_not_evaluated_fails(self) -> None:
        worker = workers.start_library("Ferry", "cpu", argparse.Namespace(build=BUILD, spoil=None))
        self.addCleanup(worker.close)
        self.assertIn("first", worker.ask("statement x + y"))
        self.assertIn("and need 1000", worker.ask("statement x - y")["error"])

    def test_only_a_whole_run_is_published(self) -> None:
        _, results, _ = compare("sort", "sweep:double", "python", "startup")
        results["rows"][0]["verdicts"]["cpu"]["targets"][0] |= {"met": False, "ratio": 0.25}
        with tempfile.TemporaryDirectory() as folder:
            page, saved = Path(folder, "performance.md"), Path(folder, "results.json")
            page.write_text(f"before\n{publish.BEGIN}stale\n{publish.END}after\n")
            command = [sys.executable, publish.__file__, str(saved), "--docs", folder]
            faults: list[Message] = [{"small": True}, {"sweeps": []}, {"failures": ["sort on cpu"]}]
            for change in [*faults, {}]:
                saved.write_text(json.dumps(results | {"small": False} | change))
                status = subprocess.run(command, capture_output=True, check=False).returncode
                text = page.read_text(encoding="utf-8")
                self.assertEqual((status, "stale" in text), (1, True) if change else (0, False))
            self.assertRegex(text, r"(?s)^before\n.*\| Sort.*\*\*.*misses: 0\.25× NumPy.*after\n$")
            self.assertIn("Sort", page.with_suffix(".svg").read_text(encoding="utf-8"))

    def test_wrong_results_fail(self) -> None:
        status, results, _ = compare("sweeps", "python", "--spoil", "cpu")
        self.assertEqual(status, 1)
        self.assertEqual([case for case in results["sweeps"] if "cpu" in case["figures"]], [])
        self.assertIn("x + y on cpu", failed(results))


if __name__ == "__main__":
    unittest.main()
