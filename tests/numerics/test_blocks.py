import numpy as np
import pytest

from lssvm_teach import LSSVMRegression
from lssvm_teach._numerics import blocks

MIB = 2**20


@pytest.fixture
def container(tmp_path, monkeypatch):
    def describe(limit, used, cached):
        (tmp_path / "memory.max").write_text(f"{limit}\n")
        (tmp_path / "memory.current").write_text(f"{used}\n")
        (tmp_path / "memory.stat").write_text(f"anon {used - cached}\ninactive_file {cached}\n")

    monkeypatch.setattr(blocks, "CONTAINER", tmp_path)
    return describe


def test_other_processes_share_a_containers_limit_but_cached_files_give_way(container):
    container(2048 * MIB, used=1984 * MIB, cached=0)
    assert blocks.free_memory() == 64 * MIB
    container(2048 * MIB, used=1984 * MIB, cached=100 * MIB)
    assert blocks.free_memory() == 164 * MIB


def test_a_fit_respects_that_limit(container):
    X = np.linspace(0, 1, 3000)[:, None]
    container(2048 * MIB, used=2047 * MIB, cached=0)
    with pytest.raises(MemoryError, match="3,000 rows.*n_prototypes"):
        LSSVMRegression().fit(X, X[:, 0])
    container("max", used=2047 * MIB, cached=0)
    assert LSSVMRegression().fit(X, X[:, 0]).score(X, X[:, 0]) > 0.99
