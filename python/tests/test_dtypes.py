"""Questions about types, and the default float."""

import ferry


def test_questions_about_types():
    assert ferry.result_type(ferry.int8, ferry.uint8, 1) is ferry.int16
    assert ferry.can_cast(ferry.int8, ferry.int16) and not ferry.can_cast(ferry.int16, ferry.int8)
    assert ferry.isdtype(ferry.uint8, ("bool", "integral"))
    assert not ferry.isdtype(ferry.bool, "numeric")
    assert ferry.finfo(ferry.complex64)[:2] == (32, 2**-23)
    assert ferry.iinfo(ferry.uint64)[:3] == (64, 2**64 - 1, 0)
    assert ferry.broadcast_shapes((3, 1), (4,), ()) == (3, 4)
    info = ferry.__array_namespace_info__()
    assert list(info.dtypes(kind="real floating")) == ["float32", "float64"]
    assert ferry.zeros(1).__array_namespace__() is ferry


def test_the_default_type():
    ferry.set_default_dtype(ferry.float64)
    try:
        assert ferry.get_default_dtype() is (ferry.arange(2) / 2).dtype is ferry.float64
        assert ferry.asarray(0.1).item() == 0.1 and ferry.asarray(1j).dtype is ferry.complex128
    finally:
        ferry.set_default_dtype(ferry.float32)
