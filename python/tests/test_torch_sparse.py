"""The convolution of binary sparse arrays against PyTorch's of their dense forms."""

import ferry
import pytest

torch = pytest.importorskip("torch")

LAYERS = [
    ((4, 9, 70), (6, 4, 3, 3), {"padding": 1}),
    ((4, 9, 11), (6, 2, 2, 3), {"stride": (2, 3), "padding": (0, 2), "dilation": 2, "groups": 2}),
    ((4, 9, 11), (4, 1, 5, 3), {"padding": "same", "groups": 4}),
    ((4, 150), (70, 4, 7), {"stride": 2, "padding": 3}),
]


@pytest.mark.parametrize(("image", "filters", "options"), LAYERS)
def test_spike_trains_convolve_as_in_pytorch(device, image, filters, options):
    torch.manual_seed(3)
    ones = torch.rand(3, 2, *image) < 0.1
    w, bias = torch.randn(filters), torch.randn(filters[0])
    name = f"conv{len(image) - 1}d"
    expected = getattr(torch.nn.functional, name)(ones.flatten(0, 1).float(), w, bias, **options)
    result = getattr(ferry, name)(ferry.to_sparse(ones).to(device), w, bias=bias, **options)
    torch.testing.assert_close(ferry.to_torch(result), expected.unflatten(0, (3, 2)))
