import numpy as np

from vizkit.cpp.reflection.types import Field


def test_a_float32_field_reads_in_its_shortest_form_and_keeps_its_bits():
    data = np.float32([1e-6, 0.1, 1 / 3, -np.inf]).tobytes()
    assert repr(Field("epsilon", "float32", 0).read(data)) == "1e-06"
    values = Field("all", "float32", 0, (4,)).read(data)
    assert values == [1e-6, 0.1, 0.33333334, -np.inf]
    assert np.float32(values).tobytes() == data
