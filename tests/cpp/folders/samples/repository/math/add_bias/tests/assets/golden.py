__golden__ = {"kernel": {"add_bias": "add_bias_golden"}}


def add_bias_golden(x, bias=None, alpha=2.0, **kwargs):
    scaled = x * x.dtype.type(alpha)
    return scaled if bias is None else scaled + bias
