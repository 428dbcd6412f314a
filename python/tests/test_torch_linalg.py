"""ferry.linalg against PyTorch."""

import ferry
import pytest

torch = pytest.importorskip("torch")


def sample(dtype, *shape):
    return torch.randn(*shape, dtype=dtype, generator=torch.Generator().manual_seed(3))


@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
@pytest.mark.parametrize(
    "name", ["inv", "det", "cholesky", "pinv", "svdvals", "eigvalsh", "matrix_norm", "matrix_rank"]
)
def test_functions_of_one_matrix(name, dtype):
    x = sample(dtype, 3, 40, 40)
    x = x @ x.mH / 40 + torch.eye(40)
    got = getattr(ferry.linalg, name)(ferry.asarray(x))
    torch.testing.assert_close(ferry.to_torch(got), getattr(torch.linalg, name)(x))


def test_systems(device):
    a, b = (
        sample(torch.float32, 2, 50, 50).flip(1) + 30 * torch.eye(50),
        sample(torch.float32, 50, 3),
    )
    fa, fb = ferry.asarray(a, device=device), ferry.asarray(b, device=device)
    torch.testing.assert_close(ferry.to_torch(ferry.linalg.solve(fa, fb)), torch.linalg.solve(a, b))
    torch.testing.assert_close(
        ferry.to_torch(ferry.linalg.solve_triangular(fa, fb, upper=True)),
        torch.linalg.solve_triangular(a, b, upper=True),
    )
