"""No import cycles, counting the type-only imports that import-linter is told to pass over."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_cycle():
    graph = grimp.build_graph("punchin", cache_dir=None)
    imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}

    assert "punchin.core.kernel.machine" in imports["punchin.core"]
    TopologicalSorter(imports).prepare()  # Raises CycleError, which names the modules.
