# parecer has Python load this file while the tests run in a copy of the reviewed content.
# An editable install (pip install -e, Poetry, uv) leads to the work tree, from an environment that may be anywhere.
# Only the interpreter knows where, so it is told here to take each such module from the copy.
import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec, spec_from_file_location

WORK, COPY = (os.path.realpath(os.environ[name]) + os.sep for name in ("PARECER_TESTS_FROM", "PARECER_TESTS_IN"))


def in_copy(path):
    real = os.path.realpath(path) + os.sep
    if real.startswith(WORK) and not real.startswith(COPY) and "site-packages" not in real:
        return os.path.normpath(COPY + real[len(WORK):])
    return path


def redirected(find):
    def find_spec(*args, **keywords):
        spec = find(*args, **keywords)
        if spec and spec.has_location and in_copy(spec.origin) != spec.origin:
            return spec_from_file_location(spec.name, in_copy(spec.origin))
        return spec

    return find_spec


sys.path[:] = [in_copy(entry) for entry in sys.path if entry != os.path.dirname(__file__)]
for finder in sys.meta_path:
    if hasattr(finder, "find_spec"):
        finder.find_spec = redirected(finder.find_spec)

# The environment may have a file of this name too, which this one has hidden.
hidden = PathFinder.find_spec("sitecustomize")
if hidden:
    hidden.loader.exec_module(module_from_spec(hidden))
