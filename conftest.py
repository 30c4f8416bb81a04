"""What nbval compares of a chart: what we drew, without the template and settings that each plotly release adds."""

from functools import partial

from nbval.plugin import IPyNbCell


def drawn(sanitize, output):
    if isinstance(output, dict) and {"data", "layout"} <= output.keys():
        layout = {name: value for name, value in output["layout"].items() if name != "template"}
        return {"data": output["data"], "layout": layout}
    return sanitize(output)


def pytest_itemcollected(item):
    if isinstance(item, IPyNbCell):
        item.sanitize = partial(drawn, item.sanitize)
