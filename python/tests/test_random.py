"""Seeds and generators."""

import pickle

import ferry


def test_seeds(device):
    ferry.random.seed(7)
    first = ferry.random.random(5, device=device).tolist()
    generator = ferry.random.Generator(7)
    assert generator.random(5).tolist() == first != ferry.random.random(5).tolist()
    clone = pickle.loads(pickle.dumps(generator))
    assert clone.normal((2, 2)).tolist() == generator.normal((2, 2)).tolist()
    assert set(ferry.random.integers(-1, 2, 100).tolist()) == {-1, 0, 1}
    assert ferry.random.seed() == ferry.random.default_generator.state.seed
