"""What import-linter's layers leave open: the order of the modules within a package."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("icssim", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "icssim.base.errors" in imports["icssim.base.files"]
    TopologicalSorter(imports).prepare()  # a circle raises, and names its modules
