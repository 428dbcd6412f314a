"""Small projects with one fault each, which the check of layers must name."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import layers


def calls(name):
    return f"void {name}(void); void caller_of_{name}(void) {{ {name}(); }}"


SOUND = {
    "include/ferry/ferry.h": "",
    "src/base/base.c": "void fyi_low(void) {}",
    "src/tensor/tensor.h": "",
    "src/tensor/tensor.c": "void fyi_inner(void) {} void fy_public(void) {}" + calls("fyi_low"),
    "src/ops/shape/join.c": "void fy_concat(void) {}",
    "src/io/load.c": "void fy_load(void) {}",
    "backends/host/host.c": "void fyi_host(void) {}",
    "kernels/sparse/rows.h": "",
    "python/extension/module.c": "#include <ferry/ferry.h>\n" + calls("fy_public"),
}


def faults_with(files):
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder).resolve()
        commands = []
        for name, text in {**SOUND, **files}.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_text(text)
        for source in project.rglob("*.c"):
            words = [os.environ["CC"], "-Iinclude", "-Isrc", "-o", f"{source}.o", "-c", str(source)]
            subprocess.run(words, cwd=project, check=True)
            commands.append({"directory": folder, "file": str(source), "command": " ".join(words)})
        (project / "compile_commands.json").write_text(json.dumps(commands))
        return layers.faults(project, project)


class Planted(unittest.TestCase):
    def test_a_sound_project_passes(self):
        self.assertEqual(faults_with({}), [])

    def test_each_fault_is_named(self):
        for file, text, complaint in [
            ("src/device/a.h", '#include "tensor/tensor.h"', "includes src/tensor/tensor.h"),
            ("src/device/a.h", '#include "../tensor/tensor.h"', "includes src/tensor/tensor.h"),
            ("src/device/a.c", calls("fy_public"), "uses fy_public"),
            ("src/ops/basic/a.c", calls("fy_concat"), "uses fy_concat"),
            ("src/user/a.c", calls("fy_load"), "uses fy_load"),
            ("backends/cuda/a.c", calls("fyi_host"), "uses fyi_host"),
            ("kernels/sort/a.cl", '#include "sparse/rows.h"', "includes kernels/sparse/rows.h"),
            ("python/extension/a.c", calls("fyi_inner"), "uses fyi_inner"),
            ("src/cli/a.c", '#include "tensor/tensor.h"', "includes src/tensor/tensor.h"),
            ("src/ops/novel/a.c", "int a;", "no place"),
        ]:
            with self.subTest(file=file, text=text):
                (fault,) = faults_with({file: text})
                self.assertIn(complaint, fault)


if __name__ == "__main__":
    unittest.main()
