import pytest

from tests.isa.bench import iota, run
from vizkit import asc
from vizkit.errors import InputError


def test_an_index_is_an_offset_as_in_cpp():
    assert run(lambda x: x[8].get_value(1), x=iota(64)).returned == iota(64)[9]
    with pytest.raises(InputError, match="get_value"):
        run(lambda x: x[8] == 0, x=iota(64))


def test_queue_calls_by_keyword_and_on_a_tbuf():
    def body():
        pipe, queue, buffer = asc.get_tpipe_ptr(), asc.TQue(asc.TPosition.VECIN, 0), asc.TBuf()
        pipe.init_buffer(queue, 1, 64)
        pipe.init_buffer(buffer, 32)
        tensor = asc.LocalTensor(asc.float32)
        queue.alloc_tensor(tensor=tensor)
        queue.enque(tensor=tensor)
        queue.deque(tensor=tensor)
        buffer.alloc_tensor(asc.int32).set_value(0, asc.ceildiv(x=7, y=2))
        return tensor.get_size(), buffer.deque(asc.int32).get_value(0)

    assert run(body).returned == (16, 4)


def test_a_dtype_tells_its_kind():
    dtypes = (asc.float16, asc.int8, asc.uint32)
    kinds = [(each.is_float(), each.is_int(), each.is_signed(), each.is_unsigned()) for each in dtypes]
    assert kinds == [(True, False, False, False), (False, True, True, False), (False, True, False, True)]
