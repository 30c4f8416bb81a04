"""The names of Ascend C that vizkit does not model. Python, C++ and the manual all take them from here."""

from typing import NamedTuple

from vizkit.isa.declaration import INSTRUCTIONS


class Topic(NamedTuple):
    title: str
    calls: list[str]  # in C++ these compile, and stop the run when reached
    others: list[str]  # types, and names that only Python has


def _topic(title: str, calls: str, others: str = "") -> Topic:
    return Topic(title, calls.split(), others.split())


_TOPICS = (
    _topic(
        "the cube unit",
        "Mmad MmadWithSparse LoadData LoadDataWithSparse LoadDataWithTranspose Fixpipe InitConstValue LoadImageToLocal",
        "adv",
    ),
    _topic("sorting", "Sort Sort32 MrgSort MrgSort4 RpSort16 ProposalConcat ProposalExtract Concat Extract"),
    _topic("library maths", "Power Sigmoid Tanh Sign Floor Ceil Round Sin Cos Erf Gelu SoftMax Broadcast BroadCast"),
    _topic("fused casts", "CastDeq AddDeqRelu AddReluCast SubReluCast MulCast"),
    _topic("other vector instructions", "Scatter Gatherb RepeatReduceSum BilinearInterpolation"),
    _topic(
        "special registers",
        "GetCmpMask SetCmpMask GetAccVal GetReduceRepeatSumSpr SetAtomicType GetSystemCycle GetArchVersion",
    ),
    _topic("signals between cores", "IBSet IBWait CrossCoreSetFlag CrossCoreWaitFlag NotifyNextBlock WaitPreBlock"),
    _topic(
        "other ways to hold tensors",
        "",
        "TBufPool LocalMemAllocator LocalTensorAuto ListTensorDesc TensorDesc ShapeInfo",
    ),
    _topic("other copies", "", "Nd2NzParams SliceInfo DataCopyEnhancedParams"),
    _topic("debugging and inline C++", "DumpTensor Trap", "inline"),
    _topic("other types", "", "float64 double void"),
)


def refused() -> list[Topic]:
    """A call stops being refused as soon as it is declared."""
    topics = (each._replace(calls=[name for name in each.calls if name not in INSTRUCTIONS]) for each in _TOPICS)
    return [topic for topic in topics if topic.calls or topic.others]
