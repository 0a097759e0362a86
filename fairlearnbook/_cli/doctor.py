"""Check Python, the packages, widget support and the kernel, and say how to mend each."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

WINDOWS = os.name == "nt"
INDENT = " " * 13


class Unwell(Exception):
    """What is wrong, and how to mend it."""


def command(*arguments: str) -> str:
    """The end of a sentence that says to run this Python so, on a line of its own to paste."""
    words = [sys.executable, *arguments]
    if not WINDOWS:
        return f"run:\n{INDENT}{shlex.join(words)}"
    # PowerShell takes a line that starts with a quotation for a string, unless & comes first.
    return f"run this in PowerShell:\n{INDENT}& {' '.join(map(_powershell_word, words))}"


def _powershell_word(word: str) -> str:
    if re.fullmatch(r"[A-Za-z-][A-Za-z0-9-]*", word):
        return word
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"  # it takes each of these for a quote


def pip(*arguments: str) -> str:
    return command("-m", "pip", "install", *arguments)


def python() -> str:
    version = ".".join(map(str, sys.version_info[:3]))
    if tuple(sys.version_info[:2]) < (3, 11):
        raise Unwell(
            f"{version} is too old", "install Python 3.11 or newer, and then the book again"
        )
    return version


def packages() -> str:
    from packaging.requirements import Requirement

    wanted = [Requirement(line) for line in metadata.requires("fairlearnbook") or []]
    problems = {}
    for need in (need for need in wanted if need.marker is None):
        try:
            found = metadata.version(need.name)
        except metadata.PackageNotFoundError:
            problems[str(need)] = f"{need.name} is missing"
            continue
        if not need.specifier.contains(found, prereleases=True):
            problems[str(need)] = f"{need.name} {found} is too old"
    if problems:
        raise Unwell(", ".join(problems.values()), pip("--upgrade", *problems))
    mend = "put the package that it names for PACKAGE, and " + pip("--force-reinstall", "PACKAGE")
    _try_in(sys.executable, os.environ, mend)
    return "all present, recent enough, and they import"


def widgets() -> str:
    # A widget has a half in Python and a half in JupyterLab, and their versions must match.
    if metadata.version("ipywidgets").startswith("7."):
        manager = ">=3.1.11,<4", "jupyterlab_widgets>=1.1.11,<2"  # earlier ones need JupyterLab 3
    else:
        manager = ">=5", "jupyterlab_widgets>=3,<4"
    series = ".".join(metadata.version("anywidget").split(".")[:2])
    found = [
        _extension("ipywidgets", "@jupyter-widgets/jupyterlab-manager", *manager),
        _extension("anywidget", "anywidget", f"=={series}.*", "anywidget"),
    ]
    return f"JupyterLab has the extensions {' and '.join(found)}"


def _extension(library: str, name: str, versions: str, package: str) -> str:
    """Check the extension of JupyterLab that shows this library's widgets. ``package`` has it."""
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_static_page_config
    from packaging.specifiers import SpecifierSet

    mend = "stop JupyterLab, and " + pip("--force-reinstall", "--no-deps", package)
    for folder in jupyter_path("labextensions"):
        manifest = Path(folder, name, "package.json")
        if manifest.is_file():
            version = json.loads(manifest.read_text(encoding="utf-8"))["version"]
            if not SpecifierSet(versions).contains(version, prereleases=True):
                raise Unwell(
                    f"JupyterLab cannot show the widgets of {library} {metadata.version(library)} "
                    f"with the extension {name} {version}, in {folder}",
                    mend,
                )
            break
    else:
        raise Unwell(f"JupyterLab lacks the extension {name}, so explorers will not appear", mend)
    if get_static_page_config(level="all").get("disabledExtensions", {}).get(name):
        enable = command("-m", "jupyterlab.labextensions", "enable", name)
        raise Unwell(f"the extension {name} is disabled", enable)
    return f"{name} {version}"


def kernel() -> str:
    from jupyter_client.kernelspec import NoSuchKernel
    from jupyter_client.manager import KernelManager

    mend = command("-m", "ipykernel", "install", "--user", "--name", "python3")
    manager = KernelManager(kernel_name="python3")
    try:
        spec = manager.kernel_spec
    except NoSuchKernel:
        spec = None
    if spec is None:
        raise Unwell("Jupyter has no kernel named python3", mend)
    (executable, *_), _options = manager.pre_start_kernel()
    manager.cleanup_resources()
    mend = f"remove or rename the folder {spec.resource_dir}; if that is not enough, {mend}"
    prefix = _try_in(executable, os.environ | spec.env, mend)
    if Path(prefix).resolve() != Path(sys.prefix).resolve():
        raise Unwell(f"notebooks would run in {prefix}, but this book is in {sys.prefix}", mend)
    return f"notebooks run in this environment, {prefix}"


def _try_in(executable: str, environment: "os._Environ[str] | dict[str, str]", mend: str) -> str:
    """Import the book in another Python, and return the prefix of its environment."""
    code = "from fairlearnbook.explorers import *; import json, sys, sympy"
    code += "; print(json.dumps(sys.prefix))"
    try:
        result = subprocess.run(
            [executable, "-P", "-c", code], env=environment, capture_output=True, timeout=300
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unwell(f"{executable} does not start ({error})", mend) from None
    if result.returncode:
        reason = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Unwell(f"{executable} cannot import the book ({reason})", mend)
    return str(json.loads(result.stdout.splitlines()[-1]))


CHECKS: dict[str, Callable[[], str]] = {
    "Python": python,
    "Packages": packages,
    "Widgets": widgets,
    "Kernel": kernel,
}


def main() -> int:
    problems = 0
    for name, check in CHECKS.items():
        try:
            print(f"ok       {name}: {check()}")
            continue
        except Unwell as error:
            cause, mend = error.args
        except ImportError as error:
            cause, mend = str(error), f"go to the book's folder, and {pip('.')}"
        print(f"PROBLEM  {name}: {cause}.\n         To mend it, {mend}")
        problems += 1
    print(f"{problems} problem(s) found." if problems else "All is well.")
    return int(problems > 0)
