"""Exchange with PyTorch."""

import ferry
import pytest

torch = pytest.importorskip("torch")
NAMES = [name for name, value in vars(ferry).items() if isinstance(value, ferry.DType)]


@pytest.mark.parametrize("name", NAMES)
def test_every_type_makes_the_round_trip(device, name):
    tensor = torch.tensor([[0, 1, 100]]).to(getattr(torch, name))
    x = ferry.asarray(tensor, device=device)
    back = ferry.to_torch(x)
    assert x.dtype.name == name and back.dtype == tensor.dtype
    assert x.tolist() == back.tolist() == tensor.tolist()


def test_views_gradients_and_empty_tensors(device):
    tensor = torch.tensor([[1.0, 2.0], [3.0, 4.0]], requires_grad=True)
    x = ferry.asarray(tensor.T, device=device)
    assert ferry.to_torch(x[::-1]).tolist() == [[2, 4], [1, 3]]
    assert ferry.asarray(torch.tensor([1j]).conj(), device=device).tolist() == [-1j]
    assert ferry.to_torch(ferry.asarray(torch.zeros(0, 3), device=device)).shape == (0, 3)


@pytest.mark.parametrize("take", [torch.as_tensor, torch.from_dlpack])
def test_reversed_and_broadcast_views_are_copied(take):
    x = ferry.asarray([1, 2, 3])
    for view in (x[::-1], x[::-1][:0], ferry.broadcast_to(x, (2, 3))):
        tensor = take(view)
        assert tensor.tolist() == view.tolist()
        tensor[...] = 0
    assert take(x[::-1][:1]).tolist() == [3] and x.tolist() == [1, 2, 3]
    with pytest.raises(BufferError, match="reversed"):
        torch.from_dlpack(x[::-1], copy=False)


def test_tensors_are_updated_in_place_and_otherwise_give_way(device):
    x = ferry.asarray([1, 0], device=device)
    tensor = torch.tensor([5.0, 7.0])
    alias = tensor[:]
    assert (tensor + x).device == (tensor > x).device == device
    tensor += x
    tensor *= x + 1
    assert alias.tolist() == [12, 7] and tensor[x].tolist() == [7, 12]


def test_sharing_is_asked_for():
    tensor = torch.zeros(2)
    copied, shared = ferry.asarray(tensor), ferry.asarray(tensor, copy=False)
    tensor[0] = 1
    torch.from_dlpack(shared)[1] = 2
    del tensor
    assert (copied.tolist(), shared.tolist()) == ([0, 0], [1, 2])
